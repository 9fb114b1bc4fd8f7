import subprocess
import sys

import py3langid
import pytest

from liame import Document
from liame.text.letters import identifier
from liame.text.prose import read_prose


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("o prazo acabou. ainda posso enviar?", "pt"),
        ("nao entendi a questao. alguem explica?", "pt"),
        ("Li. Gostei.", "pt"),
        ("Concordo. Boa ideia.", "pt"),
        ("prof, o link ta quebrado. manda de novo pfv", "pt"),
        ("Chegou ao fim.Outro dia começou .", "pt"),
        ("Segue o link. https://example.org/what-you-would-have-been-and-what-they-were", "pt"),
        ('Li "The Old Man and the Sea that they have not read". Recomendo.', "pt"),
        ("Assisti The Lord of the Rings and the Return of the King. Achei longo.", "pt"),
        ('I read "Não é uma história com ela, você já sabe". It was dull.', "en"),
        ("Here is the answer that you asked for." + " Thank you for your patience." * 300, "en"),
        ("Segue a resposta." + " Obrigado pela paciência." * 300, "pt"),
        ("Your order will arrive on " + "the " * 300, "en"),
        ("Thanks for writing. It is ready. " + "la " * 300, "en"),
        ("El tren llegó tarde hoy. Por eso perdí dos clases.", "es"),
        ("Le train est arrivé en retard. Nous avons attendu sur le quai.", "fr"),
        ("Il treno è arrivato tardi e abbiamo perso la lezione. Domani partiamo prima.", "it"),
        ("De trein was te laat. We hebben een uur in de regen gewacht.", "nl"),
        ("Der Zug kam zu spät. " * 50, "de"),
    ],
    ids=lambda value: value[:30],
)
def test_the_language_is_that_of_the_writers_own_words(text, lang):
    assert read_prose(Document(text)).lang == lang


def test_everyday_posts_load_no_language_model():
    program = """
import sys
from liame.text.language import identify
print(identify("o prazo acabou. ainda posso enviar?"), identify("It rained. We stayed in."))
print("py3langid" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert printed.split() == ["pt", "en", "False"]


@pytest.mark.parametrize("cache", ["folder", "file/folder"], ids=["writable", "not writable"])
def test_the_unpacked_identifier_is_py3langids_own(tmp_path, monkeypatch, cache):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LIAME_CACHE", str(tmp_path / cache))
    loaded = identifier.__wrapped__()
    for text in ("produto perfeito para assaduras", "zwei verspätete züge", "κατάλογος"):
        assert loaded.rank(text) == py3langid.rank(text)
    assert any(tmp_path.glob("folder/*/moves.npy")) == (cache == "folder")
