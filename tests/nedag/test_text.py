import pytest

from nedag.errors import NedagError
from nedag.text import decode


@pytest.mark.parametrize("text", ["TNFα,IL-1β,IFNγ\n1,2,3\n", "µg €é,b\n1,2\n", "a → b"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_files_of_symbols(text, encoding):
    assert decode(text.encode(encoding)).text == text


def test_western_text_and_the_override():
    assert decode("Größe,°C\n1,2\n".encode("cp1252")) == ("Größe,°C\n1,2\n", "cp1252")
    assert decode("вес".encode("cp1251"), "cp1251").text == "вес"
    for encoding, words in (("utf-8", "not valid utf-8"), ("klingon", "not an encoding")):
        with pytest.raises(NedagError, match=words):
            decode(b"\xe2\xe5", encoding)
