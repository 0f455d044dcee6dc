"""Words that only hold a question together: articles, pronouns, prepositions and auxiliary verbs."""

_LISTS = {
    "en": """a about am an and any are as at be been being but by can could did do does doing for from had has
        have how i i'd i'm i've if in into is it it's its may me might must my of on or our shall should so
        some than that the their them then there these they this those to us was we were what what's when
        where which who why will with would you your need want""",
    "de": """am an auf aus bei das dem den der des die ein eine einem einen einer eines es für hat ich im in
        ist kann man mein meine mit oder sich sie sind und von wann warum was welche welcher wer werden wie
        wird wo zu zum zur""",
    "es": """a al como con cual cuando de del donde el en es esta hay la las lo los me mi o para por puede
        puedo que quien se son su un una y""",
    "fr": """a au aux avec ce comment dans de des du en est est-ce et il je la le les ma mes mon on ou par
        peut pour pourquoi puis-je quand que quel quelle qui se sont sur un une""",
    "it": """a al che chi come con cosa da dei del della di dove e gli i il in la le lo mio o per perche
        posso quale quando si sono su un una""",
    "nl": """aan de een en het hoe ik in is kan met mijn of op te van voor waar waarom wanneer wat welke wie
        zijn""",
    "pt": """a ao as com como da das de do dos e em eu meu na no o onde os ou para por posso qual quando que
        quem se um uma""",
    "ru": "а в где для и из или к как какой когда кто ли мне можно на о по почему с у что это я",
}


def stop_words(language: str) -> list[str]:
    return _LISTS.get(language, "").split()
