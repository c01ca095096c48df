//! What must hold of every plan for plain objects.

use harebell_model::plan::Options;
use harebell_model::solution::Solution;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::simulation::Broker;
use crate::{seeded, solution};

/// Three queues under two exchanges. Each may have another form or another name, and a policy may reach all.
fn yard(may_rename: bool) -> impl Strategy<Value = Solution> {
    let forms = [
        "",
        "type = 'classic'",
        "type = 'quorum'",
        "arguments.x-max-priority = 2",
        "arguments.x-dead-letter-exchange = 'side'",
    ];
    let queue = (select(forms.to_vec()), any::<bool>(), proptest::bool::weighted(if may_rename { 0.3 } else { 0.0 }));
    (proptest::array::uniform3(queue), any::<[bool; 2]>()).prop_map(|(queues, [has_policy, has_link])| {
        let mut text = "name = 'Yard'\ngroups.G.local = true\nexchanges = { in.type = 'topic', side.type = 'topic' }\n"
            .to_string();
        for (number, (form, has_side, is_renamed)) in queues.into_iter().enumerate() {
            let (name, was) = if is_renamed {
                (format!("r{number}"), format!("was = 'q{number}'"))
            } else {
                (format!("q{number}"), String::new())
            };
            text +=
                &format!("[queues.{name}]\n{was}\n{form}\n[[bindings]]\nsource = 'in'\nqueue = '{name}'\nkey = '#'\n");
            text += &format!("[[bindings]]\nsource = 'side'\nqueue = '{name}'\nremove = {}\n", !has_side);
        }
        text += &format!("[[bindings]]\nsource = 'in'\nexchange = 'side'\nkey = 'x'\nremove = {}\n", !has_link);
        solution(
            &(text + &format!("[policies.all]\npattern = ''\ndefinition.message-ttl = 5\nremove = {}", !has_policy)),
        )
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    /// The deployment stops anywhere, and the next one either finishes it or rolls it back.
    #[test]
    fn no_message_is_lost_and_the_plan_converges(old in yard(false), new in yard(true), cut in any::<Index>(), rolls_back in any::<bool>()) {
        let (mut broker, mut sent) = (Broker::default(), 0..0);
        broker.deploy(&old);
        let mut send = |broker: &mut Broker| {
            broker.publish("in", "a", sent.end);
            sent.end += 1;
        };
        (0..3).for_each(|_| send(&mut broker));
        let (first, last) = (broker.plan(&new, &Options::default()), if rolls_back { &old } else { &new });
        let options = Options { tried_renames: new.plain.queues.iter().filter_map(|it| Some((it.name.clone(), it.was.clone()?))).collect(), ..Options::default() };
        for effect in first.effects().take(cut.index(first.effects().count() + 1)) {
            broker.apply(effect);
            send(&mut broker);
        }
        for effect in broker.plan(last, &options).effects() {
            broker.apply(effect);
            send(&mut broker);
        }
        prop_assert_eq!(broker.plan(last, &options).steps, []);

        let objects = &broker.objects;
        prop_assert_eq!((objects.queues.len(), objects.exchanges.len()), (3, 2));
        prop_assert!(objects.policies.iter().all(|it| it.name == "all"));
        for queue in &last.plain.queues {
            let found = &broker.messages[&queue.name];
            prop_assert!(sent.clone().all(|id| found.contains(&id)), "{}: {:?}", queue.name, found);
            prop_assert!(found.iter().filter(|id| **id < 3).is_sorted(), "{}: {:?}", queue.name, found);
        }
    }

    #[test]
    fn an_interrupted_replacement_gives_its_messages_back_even_when_the_queue_is_forgotten(old in yard(false), new in yard(false), cut in any::<Index>()) {
        let mut broker = Broker::default();
        broker.deploy(&old);
        broker.publish("in", "a", 7);
        let first = broker.plan(&new, &Options::default());
        first.effects().take(cut.index(first.effects().count() + 1)).for_each(|effect| broker.apply(effect));
        broker.deploy(&Solution { plain: Default::default(), ..new });
        prop_assert_eq!(broker.objects.queues.len(), 3);
        prop_assert!(["q0", "q1", "q2"].iter().all(|queue| broker.messages[*queue] == [7]));
    }

    #[test]
    fn what_is_not_listed_is_never_touched(old in yard(false), mut new in yard(true), which in 0..3_usize) {
        let mut broker = Broker::default();
        broker.deploy(&old);
        let dropped = new.plain.queues.remove(which).name;
        new.plain.bindings.retain(|it| it.destination != dropped);
        let effects = format!("{:?}", broker.deploy(&new).effects().collect::<Vec<_>>());
        let name = format!("\"q{which}");
        prop_assert!(!effects.contains(&name), "{}", effects);
    }
}
