"""Finds the skills that each node may use, plans their workflows, and checks how they are called."""

from collections.abc import Callable, Iterator

from plait_engine.document.tree import Keys
from plait_engine.errors import Diagnostic, Invalid, listed, mend_for_input
from plait_engine.fields import CalleeInputs, Effect, Skills, id_list
from plait_engine.language import tr
from plait_engine.node import Node, marked
from plait_engine.planning.offers import Offer, Offers, Shelf, fallbacks_of
from plait_engine.planning.plan import Plan, PlannedNode
from plait_engine.values import as_text

UNGUARDED = "unguarded-destructive"


def skill_field(planned: PlannedNode) -> tuple[str, Skills] | None:
    fields: dict[str, Skills] = marked(planned.reading.node_type or Node, Skills)
    return next(((key, marker) for key, marker in fields.items() if planned.data.get(key)), None)


def plans_under(root: Plan) -> list[Plan]:
    """A workflow and all that it can come to run, through calls and skills."""
    plans, seen = [root], {root}
    for plan in plans:
        for planned in plan.nodes.values():
            if planned.callee or planned.skills:
                for inner in (planned.callee, *(offer.plan for offer in offers_at(plan, planned))):
                    if inner and inner not in seen:
                        seen.add(inner)
                        plans.append(inner)
    return plans


def offers_at(plan: Plan, planned: PlannedNode) -> list[Offer]:
    """Every version that a node may run, fallbacks included."""
    offers = plan.skills
    return offers.with_fallbacks(offer for key in planned.skills.values() for offer in offers.serving(key))


def _first_error(plan: Plan) -> Diagnostic | None:
    return next((problem for problem in plan.problems if problem.severity == "error"), None)


class Offerer:
    """`load` plans a file. `plans` has all that are planned so far, and grows with each."""

    def __init__(
        self, offers: Offers, shelf: Shelf, load: Callable[[str], Plan], plans: dict[str, Plan]
    ) -> None:
        self.offers, self.shelf, self.load, self.plans = offers, shelf, load, plans
        self.unplanned: list[Offer] = []
        self.callers: dict[Plan, set[Plan]] = {}
        self.users: list[tuple[Plan, PlannedNode, str]] = []
        # The skills that a node names outright, and where. Any other may be left out if it is faulty.
        self.named: dict[PlannedNode, dict[str, Keys]] = {}

    def offer(self, root: Plan) -> None:
        done: set[Plan] = set()
        while fresh := [plan for plan in self.plans.values() if plan not in done]:
            done.update(fresh)
            for plan in fresh:
                for planned in plan.nodes.values():
                    if field := skill_field(planned):
                        self.users.append((plan, planned, field[0]))
                        self.resolve(plan, planned, *field)
            while self.unplanned:
                self.plan_skill(self.unplanned.pop())
        if not self.users:
            return
        for plan, planned, key in self.users:
            self.check_call(plan, planned, key)
        self.spread_faults()
        self.keep_usable(root)

    def resolve(self, plan: Plan, planned: PlannedNode, key: str, marker: Skills) -> None:
        written, named = id_list(planned.data[key]), self.named.setdefault(planned, {})
        for index, name in enumerate(written if isinstance(written, list) else ()):
            keys = (*planned.keys, key, *[index] * isinstance(planned.data[key], list))
            if not (name and isinstance(name, str)):
                continue
            if "${" in name or (marker.version and "*" in name):
                message = tr("Name one skill here. To choose among several as the run goes, use a router.")
                plan.report(keys, "unknown-skill", message, planned.id)
                continue
            if name.endswith("*") and not marker.version:
                families = list(self.shelf.select([name]))
                for family in families:
                    planned.skills.setdefault(family.name, family.name)
                if not families:
                    message = tr("No skill matches '{name}'. Write a name, DOMAIN.* or *.", name=name)
                    plan.report(keys, "unknown-skill", message, planned.id, "warning")
                continue
            if marker.version and planned.data.get(marker.version) is not None:
                name = f"{name.partition('@')[0]}@{self.pinned(plan, (*planned.keys, marker.version))}"
            if fault := self.shelf.problem_with(name):
                plan.report(keys, "unknown-skill", fault, planned.id)
            else:
                planned.skills[name.partition("@")[0]] = name
                named[name.partition("@")[0]] = keys
        queue = list(planned.skills.values())
        for name in queue:
            for offer in self.admit(name):
                for follower in offer.skill.can_trigger if marker.screens else ():
                    if follower.partition("@")[0] not in planned.skills and not self.shelf.problem_with(
                        follower
                    ):
                        planned.skills[follower.partition("@")[0]] = follower
                        planned.followers |= {follower.partition("@")[0]}
                        queue.append(follower)

    @staticmethod
    def pinned(plan: Plan, keys: Keys) -> str:
        """As it is written, since YAML reads 1.10 as 1.1."""
        item = plan.document.find(keys)[1].resolved
        return plan.document.text[item.start : item.end] if type(item.value) is float else as_text(item.value)

    def admit(self, key: str) -> list[Offer]:
        name, _, version = key.partition("@")
        family = self.offers.families.get(name) or self.shelf.family(name)
        assert family is not None
        self.offers.families[name] = family
        for skill in [family.versions[version]] if version else family.serving():
            if skill.key not in self.offers.versions:
                self.offers.versions[skill.key] = Offer(skill)
                self.unplanned.append(self.offers.versions[skill.key])
        return self.offers.serving(key)

    def plan_skill(self, offer: Offer) -> None:
        skill = offer.skill
        for key in fallbacks_of(skill):
            if fault := self.shelf.problem_with(key):
                offer.fault = tr(
                    "Its 'fallback_strategy' in {file} cannot be used. {fault}", file=skill.file, fault=fault
                )
            else:
                self.admit(key)
        if skill.way != "workflow":
            return
        try:
            offer.plan = self.load(skill.workflow)
        except Invalid as refusal:
            offer.fault = _located(refusal.diagnostics[0])
            return
        if skill.side_effect == "destructive":
            confirm(offer.plan)

    def check_call(self, plan: Plan, planned: PlannedNode, key: str) -> None:
        """For a node that gives one skill its inputs."""
        for field in marked(planned.reading.node_type or Node, CalleeInputs):
            given, keys = planned.data.get(field) or {}, (*planned.keys, field)
            for offer in (one for name in planned.skills.values() for one in self.offers.serving(name)):
                if offer.plan and offer.plan in self.callers_of(plan):
                    message = tr(
                        "The skill '{name}' comes to use itself. To repeat steps, use a loop.",
                        name=offer.skill.name,
                    )
                    plan.report((*planned.keys, key), "cycle", message, planned.id)
                if isinstance(given, dict) and not offer.fault:
                    for place, message in _misfits(offer, given, field):
                        plan.report((*keys, *place), "bad-input", message, planned.id)

    def callers_of(self, callee: Plan) -> set[Plan]:
        """With itself. A ring through a choice or a fallback is no error: a run refuses to go round it."""
        if callee in self.callers:
            return self.callers[callee]
        found, count = self.callers.setdefault(callee, {callee}), 0
        while count < len(found):
            count = len(found)
            for plan in self.plans.values():
                for planned in plan.nodes.values() if plan not in found else ():
                    keys = planned.skills.values() if _gives_inputs(planned) else ()
                    inner = (offer.plan for key in keys for offer in self.offers.serving(key))
                    if not found.isdisjoint((planned.callee, *inner)):
                        found.add(plan)
        return found

    def fault_of(self, key: str) -> str | None:
        faults = (
            tr("The skill '{key}' cannot run. {fault}", key=key, fault=one.fault)
            for one in self.offers.serving(key)
            if one.fault
        )
        return next(faults, None)

    def own_fault(self, offer: Offer) -> str | None:
        if fault := next(filter(None, map(self.fault_of, fallbacks_of(offer.skill))), None):
            return tr("Its 'fallback_strategy' cannot be used. {fault}", fault=fault)
        if offer.plan and offer.plan.needs_confirmation and offer.skill.side_effect != "destructive":
            return _located(offer.plan.needs_confirmation[0])
        plans = [offer.plan] if offer.plan else []
        for plan in plans:
            if error := _first_error(plan):
                return _located(error)
            for planned in plan.nodes.values():
                if offer.skill.side_effect == "readonly" and _says_it_writes(planned):
                    return tr(
                        "It is 'readonly', but '{node}' in {file} writes. Change 'side_effect' in "
                        "{other_file}.",
                        node=planned.id,
                        file=plan.file,
                        other_file=offer.skill.file,
                    )
                if planned.callee and planned.callee.needs_confirmation:
                    return _located(planned.callee.needs_confirmation[0])
                if planned.callee and planned.callee not in plans:
                    plans.append(planned.callee)
        return None

    def spread_faults(self) -> None:
        """A skill is faulty if its workflow is, which is so if that names a faulty skill."""
        is_spreading = True
        while is_spreading:
            is_spreading = False
            for offer in self.offers.every():
                if not offer.fault and (fault := self.own_fault(offer)):
                    offer.fault, is_spreading = fault, True
            for plan, planned, field in self.users:
                for name, key in list(planned.skills.items()):
                    if fault := self.fault_of(key):
                        del planned.skills[name]
                        is_spreading = True
                        if keys := self.named[planned].get(name):
                            plan.report(keys, "bad-skill", fault, planned.id)
                        else:
                            message = tr("{fault} It is left out here.", fault=fault)
                            plan.report((*planned.keys, field), "bad-skill", message, planned.id, "warning")

    def keep_usable(self, root: Plan) -> None:
        plans = set(plans_under(root))
        users = ((plan, planned) for plan, planned, _ in self.users if plan in plans)
        used = {offer for plan, planned in users for offer in offers_at(plan, planned)}
        offers, names = self.offers, {offer.skill.name for offer in used}
        offers.versions = {key: offer for key, offer in offers.versions.items() if offer in used}
        offers.families = {name: family for name, family in offers.families.items() if name in names}
        for file in self.plans.keys() - {plan.file for plan in plans}:
            del self.plans[file]


def confirm(plan: Plan) -> None:
    """The workflow of a destructive skill is guarded by that skill's confirmation, and only there."""
    plan.needs_confirmation += [problem for problem in plan.problems if problem.code == UNGUARDED]
    plan.problems = [problem for problem in plan.problems if problem.code != UNGUARDED]


def _says_it_writes(planned: PlannedNode) -> bool:
    keys = marked(planned.reading.node_type or Node, Effect)
    return any(planned.data.get(key) in ("write", "destructive") for key in keys)


def _gives_inputs(planned: PlannedNode) -> bool:
    return bool(planned.skills and marked(planned.reading.node_type or Node, CalleeInputs))


def _located(problem: Diagnostic) -> str:
    return f"{problem.file}:{problem.line or 1}: {problem.message}"


def _misfits(offer: Offer, given: dict[str, object], field: str) -> Iterator[tuple[Keys, str]]:
    known, name = offer.inputs.get("properties", {}), offer.skill.name
    for extra in (extra for extra in given if not offer.takes(extra)):
        mend = mend_for_input(extra, known)
        yield (
            (extra,),
            tr("The skill '{name}' has no input '{extra}'. {mend}", name=name, extra=extra, mend=mend),
        )
    required = (one for one in offer.inputs.get("required", ()) if one not in given)
    if absent := [
        one for one in required if not isinstance(known.get(one), dict) or "default" not in known[one]
    ]:
        yield (
            (),
            tr(
                "The skill '{name}' needs {names}. Add that under '{field}'.",
                name=name,
                names=listed(absent),
                field=field,
            ),
        )
