"""Tables to try NEDAG on."""

from nedag.examples.catalogue import Example, LoadedExample, list_examples, load_example

__all__ = ["Example", "LoadedExample", "list_examples", "load_example"]
