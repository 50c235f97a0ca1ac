"""What a runner needs from the mode that it runs in: sealed, or shared."""

from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

    from _proctor.testing.source import Source


class Host:
    def import_module(self, name: str) -> "Any":
        """One of the solution's modules by its dotted name, or a stand-in for it."""
        raise NotImplementedError

    def find_spec(self, name: str, path: "Any") -> "ModuleSpec | None":
        """For every name in the solution's packages."""
        loader: Any = self
        return ModuleSpec(name, loader)

    def create_module(self, spec: ModuleSpec) -> "Any":
        return self.import_module(spec.name)

    def exec_module(self, module: object) -> None:
        pass

    def instrument(self, source: "Source") -> None:
        """May change a trusted file's tree, just before it is compiled."""

    def pair(self, classes: "dict[str, type]") -> None:
        """The classes of a data set's prompt, which the solution has defined again."""

    def file_obstacle(self, filename: str, whole: bool = False) -> "str | None":
        """Why the file cannot be imported sealed; with `whole`, why not all of it can run so."""
        return None

    def test_obstacle(
        self, filename: str, qualname: str, fixtures: "Sequence[tuple[str, str]]"
    ) -> "str | None":
        """A fixture is its file and its function's name; a library's has no file."""
        return None

    def after_test(self) -> None:
        pass
