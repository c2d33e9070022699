import pytest

from nedag.errors import NedagError
from nedag.text import decode


@pytest.mark.parametrize("text", ["TNFα,IL-1β,IFNγ\n1,2,3\n", "µg €é,b\n1,2\n", "ÂGE,ÉTÉ\n✓,✓"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_files_of_symbols(text, encoding):
    assert decode(text.encode(encoding)).text == text


def test_western_text_and_the_override():
    for text in ("Größe,°C\n1,2\n", "état\n" + "décédé\n" * 50):
        assert decode(text.encode("cp1252")) == (text, "cp1252")
    assert decode("вес".encode("cp1251"), "cp1251").text == "вес"
    for encoding, words in (("utf-8", "not valid utf-8"), ("klingon", "not an encoding")):
        with pytest.raises(NedagError, match=words):
            decode(b"\xe2\xe5", encoding)
