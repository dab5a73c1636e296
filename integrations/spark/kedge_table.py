"""Reads a Parquet table so that every column can be written back as it was."""

import re

import pyarrow as pa
import pyarrow.fs as files
import pyarrow.parquet as parquet
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

from kedge import KedgeError

INFERS_PARTITIONS = "spark.sql.sources.partitionColumnTypeInference.enabled"


def quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`"


def read_table(spark: SparkSession, path: str) -> tuple[DataFrame, dict[str, pa.DataType]]:
    """The table with the columns of all its parts, and the types of those that Spark can hold only as numbers."""
    spark.conf.set("spark.sql.parquet.mergeSchema", True)
    spark.conf.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
    try:
        return with_partitions_as_named(spark, path), {}
    except (PySparkException, Py4JJavaError) as error:
        if "TIMESTAMP(NANOS" not in str(error):
            raise
    spark.conf.set("spark.sql.legacy.parquet.nanosAsLong", True)
    table = with_partitions_as_named(spark, path)
    schemas = (parquet.read_schema(part, filesystem=system) for system, part in map(locate, table.inputFiles()))
    fields = (field for schema in schemas for field in schema)
    return table, {field.name: field.type for field in fields if "timestamp[ns" in str(field.type)}


def with_partitions_as_named(spark: SparkSession, path: str) -> DataFrame:
    """A folder such as year=2024 gives a number, but zip=02134 stays text, since no number is spelt so."""
    try:
        guessed = dict(spark.read.parquet(path).dtypes)
    except (PySparkException, Py4JJavaError) as error:
        if "CANNOT_MERGE_SCHEMAS" in str(error):
            check_parts_agree(spark, path)
        raise
    spark.conf.set(INFERS_PARTITIONS, False)
    table = spark.read.parquet(path)
    spark.conf.unset(INFERS_PARTITIONS)
    for name, kind in table.dtypes:
        if guessed[name] == kind:
            continue
        named = sql.col(quoted(name))
        typed = named.try_cast(guessed[name])
        if table.where(~typed.cast("string").eqNullSafe(named)).isEmpty():
            table = table.withColumn(name, typed)
    return table


def check_parts_agree(spark: SparkSession, path: str) -> None:
    """Spark's own error names neither the column nor the files."""
    first: dict[str, tuple[str, str]] = {}
    for part in sorted(spark.read.parquet(path, mergeSchema=False).inputFiles()):
        for name, kind in spark.read.parquet(part).dtypes:
            known, where = first.setdefault(name.lower(), (kind, part))
            if kind != known:
                found = f"The column {name} is {known} in {where}, and {kind} in {part}"
                raise KedgeError("ambiguous-input", f"{found}; wanted one type")


def restore_types(spark: SparkSession, path: str, types: dict[str, pa.DataType]) -> None:
    """Writes each part of a table again, with its nanoseconds as times."""

    def restore(uri: str) -> None:
        system, part = locate(uri)
        table = parquet.read_table(part, filesystem=system, partitioning=None)
        schema = pa.schema([field.with_type(types.get(field.name, field.type)) for field in table.schema])
        parquet.write_table(table.cast(schema), part, filesystem=system)
        # Hadoop would hold the new file against the old one's checksum.
        folder, name = part.rsplit("/", 1)
        if system.get_file_info(f"{folder}/.{name}.crc").is_file:
            system.delete_file(f"{folder}/.{name}.crc")

    spark.sparkContext.parallelize(spark.read.parquet(path).inputFiles()).foreach(restore)


def locate(uri: str) -> tuple[files.FileSystem, str]:
    system, path = files.FileSystem.from_uri(re.sub(r"^s3a:", "s3:", uri))
    return system, path
