import html
import os
from dataclasses import dataclass, field

from kedge._inputs import absolute
from kedge._process import call


@dataclass(frozen=True)
class Report:
    """A page for exploring the topics, which works offline. A notebook shows it inline."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the page. Without `force`, it replaces only another report."""
        call("save", path=absolute(path), force=force, html=self.html.encode())

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 720px; border: 1px solid #8884; resize: vertical"
        may = "allow-scripts allow-downloads allow-forms"
        return f'<iframe title="Kedge" sandbox="{may}" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'
