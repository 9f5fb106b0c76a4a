"""Importers, which recognise and read other tools' files."""

from evaluation.loading.importers import (
    alpaca_eval,
    arena,
    chats,
    fastchat,
    fastchat_judgments,
    hellaswag,
    lm_eval,
    mmlu_pro,
    openai_batch,
    promptfoo,
    ragas,
)
from evaluation.loading.importers.annotations import label_studio, wmt_mqm
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.inspect_logs import samples as inspect_samples

#: The first that matches is taken. One that goes by a file's bytes must come before those that go
#: by its rows, because asking for the rows of a file that is no table raises InputError.
IMPORTERS = {
    "inspect": inspect_samples.IMPORTER,
    "promptfoo": promptfoo.DOCUMENT,
    "promptfoo-lines": promptfoo.LINES,
    "lm-eval": lm_eval.IMPORTER,
    "openai-batch-input": openai_batch.INPUT,
    "openai-batch-output": openai_batch.OUTPUT,
    "arena-votes": arena.VOTES,
    "arena": arena.CONVERSATIONS,
    "mt-bench": fastchat.IMPORTER,
    "fastchat-judgments": fastchat_judgments.IMPORTER,
    "healthbench": chats.HEALTHBENCH,
    "trl": chats.TRL,
    "openai-messages": chats.OPENAI,
    "sharegpt": chats.SHAREGPT,
    "alpaca-eval": alpaca_eval.IMPORTER,
    "ragas": ragas.IMPORTER,
    "label-studio": label_studio.IMPORTER,
    "wmt-mqm": wmt_mqm.IMPORTER,
    "mmlu-pro": mmlu_pro.IMPORTER,
    "hellaswag": hellaswag.IMPORTER,
}


def find_importer(file: InputFile) -> Importer | None:
    candidates = (importer for importer in IMPORTERS.values() if file.table in importer.tables)
    return next((importer for importer in candidates if importer.matches(file)), None)
