"""Holds a transformers model to a grammar, through llguidance."""

import json
from collections.abc import Collection
from typing import Any

import torch
from llguidance import LLMatcher, LLTokenizer, grammar_from

from almanac_brain.calls.enforcing import lark_grammar
from almanac_brain.calls.formats import CALL_TAGS
from almanac_brain.runtimes.base import Job
from almanac_contracts.errors import BadInputError


class Constraint:
    def __init__(self, matcher: LLMatcher) -> None:
        self._matcher = matcher

    def mask(self, logits: Any) -> Any:
        allowed = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8)
        return logits.masked_fill(allowed == 0, -torch.inf)

    def accept(self, token: int) -> None:
        self._matcher.consume_token(token)

    def take_forced(self) -> list[int]:
        """The tokens that have to come next. The model reads them all in one step."""
        forced = self._matcher.compute_ff_tokens()
        self._matcher.consume_tokens(forced)
        return forced

    @property
    def complete(self) -> bool:
        return self._matcher.is_stopped()


class Constraints:
    """Slow to make, so made once for a tokenizer."""

    def __init__(self, tokenizer_json: str, vocabulary_size: int, end: Collection[int]) -> None:
        # llguidance never lets a special token match a grammar's text, and MiniCPM5's call tags
        # are special. So it is shown them, in the tokenizer and the grammar, under plain names.
        description = json.loads(tokenizer_json)
        self._aliases: dict[str, str] = {}
        for token in description["added_tokens"]:
            if (tag := token["content"]) in CALL_TAGS:
                self._aliases[f'"{tag}"'] = f'"\\x01{tag[1:]}"'
                token.update(content=f"\x01{tag[1:]}", special=False)
                vocabulary = description["model"]["vocab"]
                if tag in vocabulary:
                    vocabulary[token["content"]] = vocabulary.pop(tag)
        self._tokenizer = LLTokenizer(json.dumps(description), vocabulary_size, sorted(end))

    def start(self, job: Job) -> Constraint | None:
        """Nothing for a job that is held to nothing."""
        if job.schema is not None:
            grammar = lark_grammar(job.schema)
        elif gbnf := job.grammar:
            for tag, alias in self._aliases.items():
                gbnf = gbnf.replace(tag, alias)
            grammar = grammar_from("gbnf", gbnf)
        else:
            return None
        matcher = LLMatcher(self._tokenizer, grammar, log_level=0)
        if matcher.is_error():
            cause = matcher.get_error().partition("\n")[0]
            raise BadInputError(f"The schema can't be enforced: {cause}")
        return Constraint(matcher)
