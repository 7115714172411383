"""The `jl` definitions that a model's own source needs. A model holds those and no others."""

from collections.abc import Sequence
from typing import cast

from ..engine import journal, refresh_callbacks
from ..engine.dependencies import as_operator
from ..engine.journalling import Excerpt, has_effects, is_blank, needed
from ..engine.needs import free_names
from ..engine.schema import Description, Language, Recipe, TemplateSource, TypeSource
from ..equations.operators import is_builtin


def needed_definitions(
    language: Language, earlier: Sequence[Recipe], threads: int | None, more: Sequence[str] = ()
) -> Excerpt:
    """Those of an `earlier` model's and this session's that the language and `more` sources use."""
    names = _names_used(language, journal(earlier), threads, more)
    if names is None:
        return Excerpt([], None)
    refresh_callbacks(names, earlier)
    return Excerpt(needed(journal(earlier), names), names)


def held_definitions(language: Language, threads: int | None) -> Excerpt:
    """The language's own journal, in the form that lets it share an engine with others."""
    entries = language["journal"]
    if isinstance(entries, Excerpt):
        return entries
    return Excerpt(entries, _names_used(language, entries, threads))


def _names_used(
    language: Language, entries: Sequence[Recipe], threads: int | None, more: Sequence[str] = ()
) -> set[str] | None:
    """None if the names would tell no entries apart, so that Julia need not be asked for them."""
    if is_blank(entries) or not has_effects(entries):
        return None
    names, shared, others = set(), _type_sources(language["type"]), list(more)
    for operator in language["operators"]:
        if language["type"] is None and is_builtin(operator["source"], operator["arity"]):
            names.add(as_operator(operator["source"]))
        else:
            shared.append(operator["source"])
    if language["template"] is not None:
        others.append(_template_source(language["template"]))
    if "rules" in language:
        problem = cast(Description, language)
        loss = problem["loss"]
        names.update(loss.get("names", ()) if loss else ())
        hooks = (
            loss and loss["source"],
            problem["rules"]["complexity_mapping"],
            problem["early_stop"],
        )
        others += [hook for hook in hooks if isinstance(hook, str)]
    return names | free_names(shared, others, threads)


def _type_sources(spec: TypeSource | None) -> list[str]:
    if spec is None:
        return []
    hooks = [hook for key, hook in spec.items() if key != "name" and isinstance(hook, str)]
    return [f"struct {spec['name']} end", *(kind for _, kind in spec["fields"]), *hooks]


def _template_source(template: TemplateSource) -> str:
    vectors = [name for name, _ in template["parameters"]]
    arguments = ", ".join([*template["expressions"], *vectors, *template["variable_names"]])
    return f"({arguments},) -> begin\n{template['combine']}\nend"
