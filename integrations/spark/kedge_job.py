"""Finds the topics in a Parquet table on Spark, saves the model, and writes the table back with each row's topic."""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import DoubleType, IntegerType, StringType, StructField, StructType

from kedge import Kedge, KedgeError, partitions
from kedge_table import quoted, read_table, restore_types

TEXT = "kedge_text"
FILE = "kedge_file"
# The first pass looks for the words that the sample lacked in about this many documents.
SEARCHED = 1_000_000
ADDED = [
    StructField("topic", IntegerType()),
    StructField("name", StringType()),
    StructField("confidence", DoubleType()),
    StructField("fit", DoubleType()),
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="a Parquet file or folder")
    parser.add_argument("output", help="a folder for the tagged table, which must not exist yet")
    parser.add_argument("--save", required=True, type=Path, help="a file on the driver for the model")
    parser.add_argument("--force", action="store_true", help="let the model replace any file")
    parser.add_argument("--text-column", default="text")
    parser.add_argument("--topics", default="20", help="a number, or auto")
    parser.add_argument("--sample", type=int, default=100_000, help="how many documents the driver fits first")
    parser.add_argument("--passes", type=int, default=2)
    parser.add_argument("--partitions", type=int, help="shuffle the rows into so many partitions first")
    parser.add_argument("--mine", nargs=argparse.REMAINDER, default=[], help="more flags for the sample's fit")
    return parser.parse_args()


def with_texts(table: DataFrame, args: argparse.Namespace) -> DataFrame:
    """The table, with its text and each row's file in two more columns."""
    types = {name.lower(): kind for name, kind in table.dtypes}
    if (kind := types.get(args.text_column.lower())) != "string":
        found = f"of the type {kind}" if kind else f"missing among {', '.join(table.columns)}"
        message = f"The column {args.text_column} of {args.input} is {found}; name one of text with --text-column"
        raise KedgeError("no-text", message)
    columns = [sql.col(quoted(name)).alias(output_name(name, table.columns)) for name in table.columns]
    table = table.select(*columns, sql.col(quoted(args.text_column)).alias(TEXT), sql.input_file_name().alias(FILE))
    return table.repartition(args.partitions) if args.partitions else table


def output_name(name: str, columns: list[str]) -> str:
    """An input's column makes way for one of the job's own, however often the table has been tagged."""
    own = [TEXT, FILE, *(field.name for field in ADDED)]
    if name.lower() not in own:
        return name
    while name.lower() in [*own, *map(str.lower, columns)]:
        name = f"input_{name}"
    return name


def texts_in(batches: Iterable[pa.RecordBatch]) -> Iterator[str | None]:
    for batch in batches:
        try:
            yield from batch[TEXT].to_pylist()
        except UnicodeDecodeError:
            for text, file in zip(batch[TEXT], batch[FILE], strict=True):
                try:
                    text.as_py()
                except UnicodeDecodeError:
                    raise KedgeError("invalid-encoding", f"{file} has a text that is not UTF-8; wanted UTF-8") from None


def fit(model: Kedge, texts: DataFrame, args: argparse.Namespace) -> Kedge:
    # The texts with the lowest hashes are the same sample however the table is split.
    sample = texts.where(sql.length(TEXT) > 0).orderBy(sql.xxhash64(TEXT), TEXT).limit(args.sample).toArrow()
    # Spark runs a task on each core.
    model.fit(texts_in(sample.to_batches())).set_params(threads=1)
    search_share = min(SEARCHED / texts.count(), 1)
    for done in range(args.passes):
        print(f"Pass {done + 1} of {args.passes}", file=sys.stderr)
        is_last = done == args.passes - 1
        # A new word needs one more pass to find its topics.
        sums = sum_pass(texts, model, search_share if done == 0 and not is_last else 0)
        model = partitions.merge(model, sums, new_names=is_last)
    return model


def sum_pass(texts: DataFrame, model: Kedge, new_words: float) -> bytes:
    # Spark broadcasts a large function, and so the model in it, by itself.
    def count(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch([pa.array([partitions.count(model, texts_in(batches), new_words)])], ["sums"])

    return texts.mapInArrow(count, "sums binary").rdd.map(lambda row: bytes(row.sums)).treeReduce(partitions.add)


def tag(table: DataFrame, model: Kedge) -> DataFrame:
    def tagged(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            tags, kept = partitions.tag(model, texts_in([batch])), batch.drop_columns([TEXT, FILE])
            added = [pa.array(tags[field.name], to_arrow_type(field.dataType), from_pandas=True) for field in ADDED]
            yield pa.record_batch([*kept.columns, *added], [*kept.schema.names, *(field.name for field in ADDED)])

    return table.mapInArrow(tagged, StructType([*table.drop(TEXT, FILE).schema.fields, *ADDED]))


def run(spark: SparkSession, args: argparse.Namespace) -> None:
    context = spark.sparkContext
    output = context._jvm.org.apache.hadoop.fs.Path(args.output)  # type: ignore[union-attr]
    file_system = output.getFileSystem(context._jsc.hadoopConfiguration())
    if file_system.exists(output):
        raise KedgeError("file-error", f"{args.output} exists already; wanted a new folder for the tagged table")
    partitions.check_save(args.save, force=args.force)
    model = partitions.from_flags(["--topics", args.topics, "--backend", "cpu", *args.mine])
    context.addPyFile(str(Path(__file__).resolve().with_name("kedge_table.py")))

    given, times = read_table(spark, args.input)
    table = with_texts(given, args)
    model = fit(model, table.select(TEXT, FILE), args)
    try:
        tag(table, model).write.parquet(args.output)
        if times:
            restore_types(spark, args.output, {output_name(name, given.columns): kind for name, kind in times.items()})
        model.save(args.save, force=args.force)
    except BaseException:
        file_system.delete(output, True)
        raise
    print(f"Wrote {args.save} and {args.output}", file=sys.stderr)


def main() -> None:
    args = parse_arguments()
    with SparkSession.builder.appName("Kedge").getOrCreate() as spark:
        spark.sparkContext.setLogLevel("FATAL")
        try:
            run(spark, args)
        except (KedgeError, PySparkException, Py4JJavaError) as error:
            # An executor's error comes wrapped in the stack traces of Python and of Java.
            cause = re.search(r"KedgeError: (.*)|(\[FAILED_READ_FILE.*)", str(error))
            sys.exit(f"Error: {cause[1] or cause[2] if cause else error}".replace("force=True", "--force"))


if __name__ == "__main__":
    main()
