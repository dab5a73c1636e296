"""MLlib's online LDA with its defaults, from a Parquet table of text to tagged rows.

Usage: mllib.py INPUT OUTPUT TOPICS TOPICS_JSON
"""

import json
import sys

from pyspark.ml.clustering import LDA
from pyspark.ml.feature import CountVectorizer, RegexTokenizer, StopWordsRemover
from pyspark.ml.functions import vector_to_array
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql


def main(source: str, output: str, topics: str, topics_path: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    table = spark.read.parquet(source)
    tokens = RegexTokenizer(inputCol="text", outputCol="tokens", pattern=r"\W+").transform(table)
    words = StopWordsRemover(inputCol="tokens", outputCol="words").transform(tokens)
    counter = CountVectorizer(inputCol="words", outputCol="features", minDF=5).fit(words)
    counts = counter.transform(words).drop("tokens", "words")
    model = LDA(k=int(topics), optimizer="online", seed=1).fit(counts)
    shares = vector_to_array(sql.col("topicDistribution"))
    tagged = model.transform(counts).select(*table.columns, shares.alias("shares"))
    main_topic = sql.expr("array_position(shares, array_max(shares)) - 1")
    tagged.select(*table.columns, main_topic.alias("topic")).write.parquet(output)
    with open(topics_path, "w") as file:
        json.dump({"vocabulary": counter.vocabulary, "weights": model.topicsMatrix().toArray().ravel().tolist()}, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
