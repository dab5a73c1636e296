"""Finds the topics in a Parquet table on Spark, saves the model, and writes the table back with each row's topic."""

import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.types import DoubleType, IntegerType, StringType, StructField, StructType

from kedge_program import AS_LINES, FILE, PACKAGE, TEXT, Feed, Kedge, KedgeError
from kedge_table import quoted, read_table, restore_types

HERE = Path(__file__).resolve().parent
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
    parser.add_argument("--deno", default="deno", help="the command that starts Deno on every machine")
    parser.add_argument("--package", type=Path, default=HERE / "../../dist", help="Kedge's built package")
    parser.add_argument("--mine", nargs=argparse.REMAINDER, default=[], help="more flags for the sample's fit")
    return parser.parse_args()


def with_texts(table: DataFrame, args: argparse.Namespace) -> DataFrame:
    """The table, with its text and each row's file in two more columns."""
    types = {name.lower(): kind for name, kind in table.dtypes}
    if (kind := types.get(args.text_column.lower())) != "string":
        found = f"of the type {kind}" if kind else f"missing among {', '.join(table.columns)}"
        raise KedgeError(
            f"The column {args.text_column} of {args.input} is {found}; name one of text with --text-column"
        )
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


def check_replaceable(kedge: Kedge, path: Path) -> None:
    try:
        is_edited = json.loads(kedge.run(["edit", "--model", str(path), "--json"], {}))["isEdited"]
    except KedgeError:
        raise KedgeError(f"{path} is there already, and is no model; choose another name, or add --force") from None
    if is_edited:
        raise KedgeError(f"{path} is a model with your names or merges; choose another name, or add --force")


def fit(kedge: Kedge, texts: DataFrame, args: argparse.Namespace) -> bytes:
    # The texts with the lowest hashes are the same sample however the table is split.
    sample = texts.where(sql.length(TEXT) > 0).orderBy(sql.xxhash64(TEXT), TEXT).limit(args.sample).toArrow()
    flags = ["--topics", args.topics, "--backend", "cpu", *args.mine]
    model = kedge.run(["mine", *AS_LINES, "--save", "out", *flags], {}, Feed(sample.to_batches()))
    search_share = min(SEARCHED / texts.count(), 1)
    for done in range(args.passes):
        print(f"Pass {done + 1} of {args.passes}", file=sys.stderr)
        is_last = done == args.passes - 1
        # A new word needs one more pass to find its topics.
        sums = sum_pass(kedge, texts, model, search_share if done == 0 and not is_last else 0)
        merge = ["merge", "sums", "--model", "model", "--save", "out", *(["--new-names"] if is_last else [])]
        model = kedge.run(merge, {"sums": sums, "model": model})
    return model


def sum_pass(kedge: Kedge, texts: DataFrame, model: bytes, new_words: float) -> bytes:
    # Spark broadcasts a large function, and so the model in it, by itself.
    partial = texts.mapInArrow(lambda batches: kedge.count(model, batches, new_words), "sums binary")
    return partial.rdd.map(lambda row: bytes(row.sums)).treeReduce(kedge.add)


def tag(kedge: Kedge, table: DataFrame, model: bytes) -> DataFrame:
    listed = json.loads(kedge.run(["edit", "--model", "model", "--json"], {"model": model}))
    names = [topic["name"] for topic in listed["topics"]]
    schema = StructType([*table.drop(TEXT, FILE).schema.fields, *ADDED])
    return table.mapInArrow(lambda batches: kedge.tag(model, names, batches), schema)


def run(spark: SparkSession, args: argparse.Namespace, scratch: Path) -> None:
    context = spark.sparkContext
    output = context._jvm.org.apache.hadoop.fs.Path(args.output)  # type: ignore[union-attr]
    file_system = output.getFileSystem(context._jsc.hadoopConfiguration())
    if file_system.exists(output):
        raise KedgeError(f"{args.output} exists already; wanted a new folder for the tagged table")
    if not args.save.parent.is_dir():
        raise KedgeError(f"There is no folder {args.save.parent} to save the model in")
    if not (args.package / "tasks.json").exists():
        raise KedgeError(f"{args.package} holds no built package; run packaging/build.ts, or name one with --package")
    context.addArchive(f"{shutil.make_archive(str(scratch / PACKAGE), 'zip', args.package)}#{PACKAGE}")
    for module in ["kedge_program.py", "kedge_table.py"]:
        context.addPyFile(str(HERE / module))

    kedge = Kedge(args.deno)
    if args.save.exists() and not args.force:
        check_replaceable(kedge, args.save.resolve())
    given, times = read_table(spark, args.input)
    table = with_texts(given, args)
    model = fit(kedge, table.select(TEXT, FILE), args)
    try:
        tag(kedge, table, model).write.parquet(args.output)
        if times:
            restore_types(spark, args.output, {output_name(name, given.columns): kind for name, kind in times.items()})
        save = ["edit", "--model", "model", "--save", str(args.save.absolute()), *(["--force"] if args.force else [])]
        kedge.run(save, {"model": model})
    except BaseException:
        file_system.delete(output, True)
        raise
    print(f"Wrote {args.save} and {args.output}", file=sys.stderr)


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch, SparkSession.builder.appName("Kedge").getOrCreate() as spark:
        spark.sparkContext.setLogLevel("FATAL")
        try:
            run(spark, args, Path(scratch))
        except (KedgeError, PySparkException, Py4JJavaError) as error:
            # An executor's error comes wrapped in the stack traces of Python and of Java.
            cause = re.search(r"KedgeError: (.*)|(\[FAILED_READ_FILE.*)", str(error))
            sys.exit(f"Error: {cause[1] or cause[2] if cause else error}")


if __name__ == "__main__":
    main()
