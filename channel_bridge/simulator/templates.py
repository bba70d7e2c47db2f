"""One business account's templates at the Graph stand-in, and Meta's reviews of them."""

import secrets
from dataclasses import dataclass, field

from channel_bridge.simulator.handsets import Node
from channel_bridge.simulator.limits import MetaError
from channel_bridge.simulator.template_rules import Definition, fill_in, read_definition

_MAX_TEMPLATES = 250
_REFUSALS = {"PAUSED": 132015, "DISABLED": 132016}


@dataclass
class Template:
    definition: Definition
    category: str
    status: str = "PENDING"
    correct_category: str | None = None
    quality: str = "UNKNOWN"
    reason: str = "NONE"
    id: int = field(default_factory=lambda: 10**15 + secrets.randbelow(10**15))

    def describe(self) -> Node:
        return {
            "id": str(self.id),
            "name": self.definition.name,
            "language": self.definition.language,
            "status": self.status,
            "category": self.category,
            "correct_category": self.correct_category or self.category,
            "quality_score": {"score": self.quality},
            "rejected_reason": self.reason,
        }

    def change(self, topic: str, **fields: object) -> Node:
        """The `changes[]` item of a webhook about it, which has the id as a number."""
        about = {
            "message_template_id": self.id,
            "message_template_name": self.definition.name,
            "message_template_language": self.definition.language,
        }
        return {"field": topic, "value": {**about, **fields}}

    def review(self, status: str, *, reason: str = "NONE") -> Node:
        self.status = status
        self.reason = reason
        return self.change(
            "message_template_status_update",
            event=status,
            message_template_category=self.category,
            reason=reason,
        )

    def announce_move(self, category: str) -> Node:
        self.correct_category = category
        return self.change(
            "template_category_update", correct_category=category, new_category=self.category
        )

    def move(self, category: str) -> Node:
        previous = self.category
        self.category = category
        self.correct_category = None
        return self.change(
            "template_category_update", previous_category=previous, new_category=category
        )

    def rate(self, quality: str) -> Node:
        previous = self.quality
        self.quality = quality
        return self.change(
            "message_template_quality_update",
            previous_quality_score=previous,
            new_quality_score=quality,
        )


class Library:
    def __init__(self) -> None:
        self.templates: list[Template] = []

    def create(self, document: object) -> Template:
        definition = read_definition(document)
        if self.find(definition.name, definition.language):
            raise MetaError(100, "This name already has this language.", subcode=2388024)
        if len(self.templates) >= _MAX_TEMPLATES:
            raise MetaError(100, "The account has too many templates.", subcode=2388019)
        template = Template(definition, definition.category)
        is_repeated = any(each.definition.text == definition.text for each in self.templates)
        if is_repeated or definition.has_adjacent_parameters:
            template.review("REJECTED", reason="INVALID_FORMAT")
        self.templates.append(template)
        return template

    def find(self, name: str, language: str) -> Template | None:
        for template in self.templates:
            if (template.definition.name, template.definition.language) == (name, language):
                return template
        return None

    def render(self, sent: Node) -> Node:
        """What a phone shows of a message's `template`."""
        template = self.find(sent["name"], sent["language"]["code"])
        if template and template.status in _REFUSALS:
            raise MetaError(_REFUSALS[template.status], f"The template is {template.status}.")
        if template is None or template.status != "APPROVED":
            details = "No approved template has this name in this language."
            raise MetaError(132001, details, http_status=404)
        return fill_in(template.definition, sent)
