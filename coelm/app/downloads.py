"""Answers with a table or a chart as a file."""

import tempfile
from pathlib import Path

from fastapi.responses import Response

from coelm.errors import SettingsError
from coelm.reports.results import charts_of
from coelm.reports.table_files import save_table
from coelm.studies.results import Result

_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "svg": "image/svg+xml",
    "png": "image/png",
}


def download(result: Result, format: str, top: int = 0, chart: int = 0) -> Response:
    """Return the whole table as "csv" or "xlsx", or one of the charts of its `top` rows as "svg" or "png"."""
    charts = list(charts_of(result, top)) if format in ("svg", "png") else []
    if format in ("csv", "xlsx"):
        with tempfile.TemporaryDirectory() as folder:
            save_table(result, Path(folder, f"table.{format}"), top)
            contents = Path(folder, f"table.{format}").read_bytes()
    elif chart < len(charts):
        contents = charts[chart].as_file(result.title, format)
    else:
        raise SettingsError("There is no such download. A table is csv or xlsx, and a chart svg or png.")
    disposition = f'attachment; filename="{result.kind}.{format}"'
    return Response(contents, media_type=_TYPES[format], headers={"Content-Disposition": disposition})
