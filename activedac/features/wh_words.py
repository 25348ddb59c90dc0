"""Question words, case-folded. A word that is common in another sense elsewhere is left out."""

_BY_LANGUAGE = {
    "English": "what why where which who how",
    "Spanish": "qué quién quiénes cuál cuáles cómo dónde adónde cuándo cuánto cuánta cuántos "
    "cuántas",
    "Portuguese": "quê quem onde aonde quais quantos quantas porquê",
    "French": "quoi quel quelle quels quelles où pourquoi combien lequel laquelle",
    "Italian": "perché quale quali quanto quanta quanti quante",
    "German": "wer wen wem wo wohin woher wann warum wieso weshalb wie welche welcher welches",
    "Dutch": "wat waar waarom wanneer hoe hoeveel welke",
    "Swedish": "vad vem varför hur vilken vilket vilka",
    "Polish": "kto gdzie kiedy dlaczego który która które",
    "Russian": "что кто где куда когда почему зачем как какой какая сколько",
    "Arabic": "ماذا لماذا أين متى كيف كم",
    "Hindi": "क्या क्यों कहाँ कौन कब कैसे कितना",
    "Chinese and Japanese": "什 谁 誰 哪 怎 何",
}

WH_WORDS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())
