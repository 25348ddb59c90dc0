"""The peers that use a pretrained encoder: a linear model on its vectors, and fine-tuning.

Each takes labelled rows, validation rows to choose its settings on, and test rows, and returns its
test accuracy. Both see who speaks and, if that validates better, what was said before.
"""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from activedac.dialogue import Corpus
from activedac.features.encoder import without_marks
from activedac.features.pretrained import Encoder

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS, BATCH, RATES = 10, 16, (1e-4, 3e-4)
CONTEXT_WORDS = 12


def turns(corpus: Corpus) -> pd.DataFrame:
    spoken = corpus.utterances
    table = pd.DataFrame({"text": list(map(without_marks, spoken.text)), "speaker": spoken.speaker})
    before = table.groupby(spoken.dialogue).shift()
    return table.assign(
        before=before["text"].fillna(""),
        turn=np.where(before["speaker"] == table["speaker"], "same", "new"),
        act=pd.factorize(corpus.acts)[0],
    )


def embeddings_and_linear_model(corpus: Corpus, *parts: np.ndarray) -> float:
    table, encoder = turns(corpus), Encoder.find(ENCODER)
    who = pd.get_dummies(table[["speaker", "turn"]]).to_numpy(float)
    gold = [table["act"].to_numpy()[rows] for rows in parts]
    own, before = (
        [encoder.vectors(table[column].iloc[rows].tolist()) for rows in parts]
        for column in ("text", "before")
    )
    outcomes = []
    for context, cost in product((0, 0.5), (1, 10, 100, 1000)):
        inputs = [
            np.hstack([own[n], context * before[n], 0.5 * who[rows]])
            for n, rows in enumerate(parts)
        ]
        model = LogisticRegression(alpha=1 / cost, max_iter=300).fit(inputs[0], gold[0])
        outcomes.append([model.score(inputs[n], gold[n]) for n in (1, 2)])
    return max(outcomes, key=lambda scores: scores[0])[1]


def fine_tuned(corpus: Corpus, *parts: np.ndarray) -> float:
    """The learning rate and the epoch are chosen on the validation rows."""
    import torch
    from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

    table, tokenizer = turns(corpus), AutoTokenizer.from_pretrained(ENCODER)
    ending = table["before"].map(lambda text: " ".join(text.split()[-CONTEXT_WORDS:]))
    context = (table["speaker"] + " " + table["turn"] + ": " + ending).where(table["speaker"] != "")
    gold, (training, validation, test) = torch.tensor(table["act"].to_numpy()), parts

    def logits(rows: np.ndarray) -> torch.Tensor:
        texts = table["text"].iloc[rows].tolist()
        pairs = None if context.isna().all() else context.iloc[rows].tolist()
        tokens = tokenizer(texts, pairs, padding=True, truncation=True, max_length=64)
        tokens = tokens.convert_to_tensors("pt")
        own = (tokens["attention_mask"] * (1 - tokens["token_type_ids"]))[..., None]
        with torch.autocast("cpu"):
            return head((network(**tokens).last_hidden_state * own).sum(1) / own.sum(1)).float()

    @torch.no_grad()
    def accuracy(rows: np.ndarray) -> float:
        network.eval()
        rows = rows[np.argsort(table["text"].iloc[rows].str.len().to_numpy())]
        guesses = [logits(chunk).argmax(1) for chunk in np.array_split(rows, len(rows) // 64)]
        return float((torch.cat(guesses) == gold[rows]).float().mean())

    best = (0.0, 0.0)
    for rate in RATES:
        torch.manual_seed(0)
        rng, steps = np.random.default_rng(0), len(training) // BATCH
        network = AutoModel.from_pretrained(ENCODER)
        network.embeddings.word_embeddings.requires_grad_(False)
        head = torch.nn.Linear(network.config.hidden_size, int(gold.max()) + 1)
        groups = [{"params": network.parameters()}, {"params": head.parameters(), "lr": 0.01}]
        optimiser = torch.optim.AdamW(groups, rate, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, steps, EPOCHS * steps)
        for epoch in range(1, EPOCHS + 1):
            network.train()
            for rows in np.array_split(rng.permutation(training), steps):
                torch.nn.functional.cross_entropy(logits(rows), gold[rows]).backward()
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
            if epoch in (4, 7, EPOCHS) and (score := accuracy(validation)) > best[0]:
                best = (score, accuracy(test))
    return best[1]
