"""Picks the evidence that each kind of question needs."""

from dataclasses import dataclass

from almanac_advisor.answers import event, field, idea, pages, teams
from almanac_advisor.answers.passages import Passages
from almanac_advisor.replies.brief import Brief
from almanac_advisor.replies.talk import small_talk
from almanac_advisor.routing.intents import Intent, Wish
from almanac_advisor.tools.definition import TurnContext
from almanac_contracts.pages import Page


@dataclass(frozen=True)
class Answerer:
    passages: Passages

    def about_page(self, wish: Wish, page: Page, context: TurnContext) -> Brief:
        match wish.intent:
            case Intent.THEIR_MODEL:
                return pages.models_of(page, context)
            case Intent.DIFFERENCE if context.conversation.active:
                return pages.difference(wish.text, page, context)
        return pages.about(wish.text, page, context, self.passages)

    def answer(self, wish: Wish, context: TurnContext) -> Brief:
        """Returns the reply to a wish for which no tool runs."""
        match wish.intent:
            case Intent.RULES:
                return event.about(wish.text, context, self.passages)
            case Intent.THEMES:
                return field.themes(context)
            case Intent.WINNERS:
                return field.winners(context)
            case Intent.WHICH_MODEL:
                return idea.which_model(context)
            case Intent.WHICH_TRACK:
                return idea.which_track(context)
            case Intent.ADVICE:
                return idea.advice(wish.text, context, self.passages)
            case Intent.TEAMMATE:
                return teams.teammates(wish.text, context)
            case Intent.CLAIM:
                return teams.announcing(context)
            case Intent.REACTION:
                return idea.reaction(context)
        return small_talk(wish.intent, context)
