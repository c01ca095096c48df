//! Adds, changes, renames and removes plain objects.

use serde_json::Value;

use super::{Outcome, Refusal, missing};
use crate::plain::*;
use crate::solution::{Element, Solution};
use crate::topology::{Arguments, Destination, argument};
use crate::validate::{Fault, check_binding, check_exchange, check_policy, check_queue};

/// What the edits need of all four kinds.
pub(super) trait Listed: Clone {
    fn all(plain: &mut Plain) -> &mut Vec<Self>;
    fn element(&self) -> Element;
    fn is(&self, name: &str) -> bool;
    fn check(&self) -> Fault;
    fn removal(&mut self) -> &mut bool;
}

macro_rules! listed {
    ($kind:ty, $list:ident, $check:ident, |$it:ident, $name:ident| $element:expr, $is:expr) => {
        impl Listed for $kind {
            fn all(plain: &mut Plain) -> &mut Vec<Self> {
                &mut plain.$list
            }

            fn element(&self) -> Element {
                let $it = self;
                $element
            }

            fn is(&self, $name: &str) -> bool {
                let $it = self;
                $is
            }

            fn check(&self) -> Fault {
                $check(self)
            }

            fn removal(&mut self) -> &mut bool {
                &mut self.remove
            }
        }
    };
}

listed!(PlainExchange, exchanges, check_exchange, |it, name| Element::exchange(&it.name), it.name == name);
listed!(PlainQueue, queues, check_queue, |it, name| Element::queue(&it.name), it.name == name);
listed!(PlainBinding, bindings, check_binding, |it, name| PlainBinding::element(it), it.is_titled(name));
listed!(PlainPolicy, policies, check_policy, |it, name| Element::policy(&it.name), it.name == name);

fn find<'a, T: Listed>(plain: &'a mut Plain, element: &Element) -> Result<&'a mut T, Refusal> {
    T::all(plain).iter_mut().find(|it| element.name().is_some_and(|name| it.is(name))).ok_or_else(|| missing(element))
}

fn checked<T: Listed>(object: T) -> Result<T, Refusal> {
    object.check().map_err(|(_, reason)| Refusal(format!("The {} is not valid: {reason}", object.element())))?;
    Ok(object)
}

/// It takes the place of a namesake that was to be deleted.
pub(super) fn add<T: Listed>(plain: &mut Plain, object: T) -> Outcome {
    let (element, object) = (object.element(), checked(object)?);
    match find::<T>(plain, &element) {
        Ok(old) if *old.clone().removal() => *old = object,
        Ok(_) => return Err(Refusal(format!("The solution already has the {element}"))),
        Err(_) => T::all(plain).push(object),
    }
    if let Element::Queue { name } = &element {
        plain.queues.iter_mut().for_each(|queue| drop(queue.was.take_if(|was| was == name)));
    }
    Ok(format!("Add {element}"))
}

pub(super) fn set<T: Listed>(plain: &mut Plain, object: T) -> Outcome {
    let element = object.element();
    *find(plain, &element)? = checked(object)?;
    Ok(format!("Change {element}"))
}

pub(super) fn with_type_lifted(mut queue: PlainQueue) -> Result<PlainQueue, Refusal> {
    queue.lift_type().map_err(|reason| Refusal(format!("The queue {} is not valid: {reason}", queue.name)))?;
    Ok(queue)
}

/// A broker cannot change a binding, so the old one is marked for deletion.
pub(super) fn rebind(plain: &mut Plain, title: String, binding: PlainBinding) -> Outcome {
    let old = Element::Binding { name: title };
    if binding.element() == old {
        return set(plain, binding);
    }
    find::<PlainBinding>(plain, &old)?.remove = true;
    add(plain, binding).map(|_| format!("Change {old}"))
}

pub(super) fn set_queue_type(plain: &mut Plain, name: &str, kind: QueueKind) -> Outcome {
    let queue: &mut PlainQueue = find(plain, &Element::queue(name))?;
    let dropped: Vec<_> = catalogue::foreign_arguments(kind, &queue.arguments.0).collect();
    queue.arguments.0.0.retain(|key, _| !dropped.contains(&key.as_str()));
    queue.kind = Some(kind);
    if kind != QueueKind::Classic {
        (queue.durable, queue.auto_delete) = (true, false);
        // A quorum queue would take this and then drop its oldest messages.
        if queue.arguments.0.text(argument::OVERFLOW) == Some("reject-publish-dlx") {
            queue.arguments.0.0.insert(argument::OVERFLOW.into(), "reject-publish".into());
        }
    }
    let without = if dropped.is_empty() { String::new() } else { format!(", without {}", crate::listed(&dropped)) };
    Ok(format!("Make {name} a {kind} queue{without}"))
}

pub(super) fn set_removal(plain: &mut Plain, element: &Element, remove: bool) -> Outcome {
    *match element {
        Element::Exchange { .. } => find::<PlainExchange>(plain, element)?.removal(),
        Element::Queue { .. } => find::<PlainQueue>(plain, element)?.removal(),
        Element::Binding { .. } => find::<PlainBinding>(plain, element)?.removal(),
        Element::Policy { .. } => find::<PlainPolicy>(plain, element)?.removal(),
        _ => return Err(Refusal("Only an exchange, a queue, a binding or a policy is marked for deletion".into())),
    } = remove;
    Ok(if remove { format!("Delete {element} from the brokers") } else { format!("Keep {element}") })
}

pub(super) fn forget_deleted(plain: &mut Plain) -> Outcome {
    let before = plain.len();
    plain.bindings = plain.routes().filter(|(_, stays)| *stays).map(|(it, _)| it.clone()).collect();
    plain.exchanges.retain(|it| !it.remove);
    plain.queues.retain(|it| !it.remove);
    plain.policies.retain(|it| !it.remove);
    Ok(format!("Forget {} marked for deletion", crate::words::counted((before - plain.len()) as u64, "object")))
}

pub(super) fn forget(plain: &mut Plain, element: &Element) -> Outcome {
    plain.exchanges.retain(|it| Listed::element(it) != *element);
    plain.queues.retain(|it| Listed::element(it) != *element);
    plain.policies.retain(|it| Listed::element(it) != *element);
    plain.bindings.retain(|it| match element {
        Element::Binding { name } => !it.is_titled(name),
        _ => it.ends().iter().all(|(kind, name)| Element::of(*kind, name) != *element),
    });
    Ok(format!("Stop managing {element}"))
}

pub(super) fn description<'a>(plain: &'a mut Plain, element: &Element) -> Result<&'a mut Option<String>, Refusal> {
    Ok(match element {
        Element::Queue { .. } => &mut find::<PlainQueue>(plain, element)?.description,
        _ => &mut find::<PlainExchange>(plain, element)?.description,
    })
}

pub(super) fn former_name<'a>(plain: &'a mut Plain, queue: &str) -> Result<&'a mut Option<String>, Refusal> {
    Ok(&mut find::<PlainQueue>(plain, &Element::queue(queue))?.was)
}

/// A copy has the bindings that lead to its original.
pub(super) fn copy(plain: &mut Plain, element: &Element, name: &str) -> Outcome {
    let inbound =
        plain.routes().filter(|(it, stays)| *stays && Element::of(it.destination_type, &it.destination) == *element);
    let inbound: Vec<_> = inbound.map(|(it, _)| PlainBinding { destination: name.into(), ..it.clone() }).collect();
    plain.bindings.extend(inbound);
    let name = name.to_string();
    match element {
        Element::Exchange { .. } => {
            find(plain, element).cloned().and_then(|it| add(plain, PlainExchange { name, ..it }))
        }
        Element::Queue { .. } => {
            find(plain, element).cloned().and_then(|it| add(plain, PlainQueue { name, was: None, ..it }))
        }
        Element::Policy { .. } => find(plain, element).cloned().and_then(|it| add(plain, PlainPolicy { name, ..it })),
        _ => Err(Refusal("A binding cannot be there twice".into())),
    }
}

/// A queue's messages follow it. An exchange's old name stays on the brokers, for senders that still use it.
pub(super) fn rename(solution: &mut Solution, element: &Element, to: &str, was: Option<String>) -> Result<(), Refusal> {
    let (plain, from, name) = (&mut solution.plain, element.name().unwrap_or_default(), to.to_string());
    let (kind, source) = match element {
        Element::Exchange { .. } => {
            let renamed = PlainExchange { name, ..find::<PlainExchange>(plain, element)?.clone() };
            add(plain, renamed)?;
            plain.exchanges.retain(|it| it.name != from);
            (Destination::Exchange, crate::monitor::Source::Exchange)
        }
        Element::Queue { .. } => {
            let renamed = PlainQueue { name, was, ..find::<PlainQueue>(plain, element)?.clone() };
            add(plain, renamed)?;
            plain.queues.retain(|it| it.name != from);
            (Destination::Queue, crate::monitor::Source::Queue)
        }
        // Left on the broker, the old one would go on competing with the new.
        Element::Policy { .. } => {
            let old: &mut PlainPolicy = find(plain, element)?;
            let renamed = PlainPolicy { name, ..old.clone() };
            old.remove = true;
            return add(plain, renamed).map(drop);
        }
        _ => return Err(Refusal("A binding has no name".into())),
    };
    let ends = plain
        .bindings
        .iter_mut()
        .flat_map(|it| [(Destination::Exchange, &mut it.source), (it.destination_type, &mut it.destination)]);
    super::references::replace(ends.filter(|end| end.0 == kind).map(|end| end.1), from, to);
    let rules = solution.alerts.iter_mut().filter(|rule| rule.source == source);
    super::references::replace(rules.flat_map(|rule| &mut rule.entity), from, to);
    let settings = (plain.exchanges.iter_mut().map(|it| (&mut it.arguments.0, "")))
        .chain(plain.queues.iter_mut().map(|it| (&mut it.arguments.0, "x-")))
        .chain(plain.policies.iter_mut().map(|it| (&mut it.definition.0, "")));
    settings.for_each(|(settings, prefix)| repoint(settings, prefix, (kind, from), to));
    Ok(())
}

fn repoint(settings: &mut Arguments, prefix: &str, (kind, from): (Destination, &str), to: &str) {
    let exchange = format!("{prefix}dead-letter-exchange");
    let keys = match kind {
        Destination::Exchange => vec![exchange, argument::ALTERNATE_EXCHANGE.into()],
        Destination::Queue if settings.text(&exchange) == Some("") => vec![format!("{prefix}dead-letter-routing-key")],
        Destination::Queue => Vec::new(),
    };
    let references = settings.0.iter_mut().filter(|(key, value)| keys.contains(key) && value.as_str() == Some(from));
    references.for_each(|(_, value)| *value = Value::from(to));
}
