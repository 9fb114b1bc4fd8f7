"""What the sentence splitter and the layout reader need to know of Portuguese and English.

One list serves both languages, since writers mix them.
"""

import re


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Abbreviations that lead into a name, and so never end a sentence.
TITLES = _words(
    """av cf dr dra dras drs e.g exa exma exmo i.e ilma ilmo mr mrs ms p.ex pe prof profa profas
    profª profs rev sr sra sras srs srta st sta sto vs"""
)
# These end a sentence only when a capital follows.
ABBREVIATIONS = TITLES | _words(
    "al aprox approx art arts cap eq etc ex fig figs fl fls inc jr nº pág págs pag pp séc vol vols"
)

# After what may be an abbreviation, such as "S.A.", a word of this kind opens a sentence.
SENTENCE_STARTERS = _words(
    """A Agora Ainda Além Antes Apesar As Assim Depois Ela Elas Ele Eles Em Então Essa Esse Esta
    Este Eu Foi Hoje Isso Lá Mas Na No Não Nós O Os Porém Quando Também Um Uma
    After And As But For He His However I If In It Later My Now She So That The Then There They
    This We What When You"""
)

# A line that ends in one of these was wrapped, however short it is.
DANGLING_WORDS = _words(
    """a ao as com da das de do dos e em na no o os ou para pela pelo por que um uma
    an and at by for from in of on or that the to with"""
)

_HELLO = (
    r"ol[aá]|oi|bo[am] (?:dia|tarde|noite)|prezad[oa]s?|car[oa]s?|querid[oa]s?|saudações"
    r"|hello|hi|hey|dear|greetings|good (?:morning|afternoon|evening)"
)
_ADDRESSEE = (
    r"a tod[oa]s|tod[oa]s|pessoal|gente|turma|colegas?|prof\w*\.?|tutora?|alun[oa]s?|sra?\.|e"
    r"|tudo be[mn]|tudo bom|all|everyone|everybody|there|class|team|folks|guys|and|how are you"
    r"|mrs?\.|ms\.|dra?\."
)
_FAREWELL = (
    r"(?:um |grande |forte )*abraços?|abs|att|at\.te|atenciosamente|cordialmente|beijos?|bjs"
    r"|(?:muito |desde já,? )?(?:obrigad[oa]|grat[oa]|agradeço)(?: desde já| pela atenção)?"
    r"|(?:com os melhores )?cumprimentos|até (?:mais|logo|breve)|bons estudos|valeu"
    r"|(?:best |kind |warm )?regards|best(?: wishes)?|(?:yours )?sincerely|cheers"
    r"|(?:many )?thanks(?: in advance| a lot)?|thank you(?: very much)?"
)
_NAME = r"(?-i:[A-ZÀ-Ý][\w'-]*)"
# A greeting may hold one word of any kind, for names typed in lower case.
GREETING = re.compile(
    rf"(?:{_HELLO})(?:[ ,]+(?:{_HELLO}|{_ADDRESSEE}|{_NAME})){{0,6}}(?:[ ,]+\w+,)?[ ,.!?:;]*"
    r"|(?:tudo be[mn]|tudo bom|how are you)(?: com vocês?)?\?",
    re.IGNORECASE,
)
FAREWELL = re.compile(
    rf"(?:{_FAREWELL})(?:[ ,.]+(?:{_FAREWELL}|{_ADDRESSEE}|{_NAME})){{0,5}}[ ,.!]*", re.IGNORECASE
)
SIGNED_NAME = re.compile(rf"[-~ ]*{_NAME}(?: (?:d[aeo]s? )?{_NAME}\.?){{0,4}}")
REFERENCES_HEADING = re.compile(
    r"(?:\d+\.? )?(?:refer[eê]ncias?(?: bibliogr[aá]ficas?)?|bibliografia|fontes?|references?"
    r"|bibliography|works cited|sources?) ?:?",
    re.IGNORECASE,
)
# "FREIRE, Paulo. Pedagogia..., 1996." or "Smith, J. (2020)."
REFERENCE_ENTRY = re.compile(
    r"(?:\[\d+\] )?(?:[A-ZÀ-Ý]{2,}(?: [A-ZÀ-Ý]+)?, [A-ZÀ-Ý][^.]{0,40}\.|[A-ZÀ-Ý][\w'-]+, [A-Z]\.)"
    r".{0,300}\b(?:1[89]|20)\d\d\b"
)

# Common words of each language that its neighbours do not use.
MARKER_WORDS = {
    "pt": _words(
        """ainda alguém alguem com depois ele eles em então entao estão foram isso já meu minha
        muito nao não pela pelo pq sem são seu também tambem tem um uma vc você voce à às"""
    ),
    "en": _words(
        """about and are been but from have his it not she that the their there they this were
        what when which with would you"""
    ),
}
