"""Three real engines. Each takes tables of Python values, runs a query and returns its result."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path

import pytest

TYPES = {
    str: "TEXT",
    int: "BIGINT",
    float: "DOUBLE PRECISION",
    bool: "BOOLEAN",
    date: "DATE",
    datetime: "TIMESTAMP",
}


def kind(values):
    return next((type(value) for value in values if value is not None), str)


def in_quotes(name):
    return '"' + name.replace('"', '""') + '"'


def create(name, table):
    columns = ", ".join(f"{in_quotes(c)} {TYPES[kind(values)]}" for c, values in table.items())
    return f"CREATE TEMPORARY TABLE {in_quotes(name)} ({columns})"


def records(table):
    return list(zip(*table.values(), strict=True))


class DuckDB:
    dialect = "duckdb"

    def run(self, tables, query, before=()):
        import duckdb

        with duckdb.connect(config={"threads": 1}) as connection:
            for name, table in tables.items():
                connection.execute(create(name, table))
                if rows := records(table):
                    marks = ", ".join([f"({', '.join('?' * len(table))})"] * len(rows))
                    values = [value for row in rows for value in row]
                    connection.execute(f"INSERT INTO {in_quotes(name)} VALUES {marks}", values)
            for statement in before:
                connection.execute(statement)
            result = connection.execute(query)
            return [column[0] for column in result.description], result.fetchall()


class Postgres:
    dialect = "postgres"

    def __init__(self, folder):
        self.folder = folder

    def run(self, tables, query, before=()):
        import psycopg

        settings = {"host": str(self.folder), "port": 5432, "user": "tester", "dbname": "postgres"}
        with psycopg.connect(**settings) as connection:
            for name, table in tables.items():
                connection.execute(create(name, table))
                with connection.cursor().copy(f"COPY {in_quotes(name)} FROM STDIN") as copy:
                    for row in records(table):
                        copy.write_row(row)
                connection.execute(f"ANALYZE {in_quotes(name)}")
            for statement in before:
                connection.execute(statement)
            result = connection.execute(query)
            return [column.name for column in result.description], result.fetchall()


@contextmanager
def postgres():
    """A throwaway cluster that listens only on a socket in its own folder."""
    pytest.importorskip("psycopg")
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    if not (initdb := next(filter(None, found), None)):
        pytest.skip("PostgreSQL's initdb is not installed")
    with tempfile.TemporaryDirectory(prefix="ll144-pg-") as name:
        folder, how = Path(name), {"cwd": name, "check": True, "capture_output": True}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            how["user"] = "nobody"
        data = folder / "data"
        # A language's collation, as most databases have, and not the order of code points.
        locale = ["--locale=C", "--locale-provider=icu", "--icu-locale=en-US", "--encoding=UTF8"]
        subprocess.run([initdb, "-D", data, "-U", "tester", "-A", "trust", "-N", *locale], **how)
        control = [Path(initdb).with_name("pg_ctl"), "-D", data, "-l", folder / "log", "-w"]
        options = f"-c listen_addresses='' -k {folder} -p 5432 -F -c jit=off"
        subprocess.run([*control, "-o", options, "start"], **how)
        try:
            yield Postgres(folder)
        finally:
            subprocess.run([*control, "-m", "immediate", "stop"], **how)


class Spark:
    dialect = "spark"

    def __init__(self, session, folder):
        self.session, self.folder, self.saved = session, folder, 0

    def run(self, tables, query):
        import polars as pl

        for name, table in tables.items():
            self.saved += 1
            path = self.folder / f"{self.saved}.parquet"
            columns = [pl.Series(f"c{at}", v, kind(v)) for at, v in enumerate(table.values())]
            pl.DataFrame(columns).write_parquet(path)
            frame = self.session.read.parquet(str(path)).toDF(*table)
            frame.createOrReplaceTempView("`" + name.replace("`", "``") + "`")
        result = self.session.sql(query)
        return result.columns, [tuple(row) for row in result.collect()]


@contextmanager
def spark(folder):
    """Spark in local mode, bound to loopback."""
    module = pytest.importorskip("pyspark.sql")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Java is not installed")
    settings = {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "1",
        # These three only save time on tables this small.
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.constraintPropagation.enabled": "false",
        "spark.log.level": "ERROR",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        session = module.SparkSession.builder.config(map=settings).getOrCreate()
    try:
        yield Spark(session, folder)
    finally:
        session.stop()
