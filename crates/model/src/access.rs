//! Who may do what on a team service: roles, where they hold, and which of them a change to a design needs.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::alerts::Medium;
use crate::group::GroupSettings;
use crate::keyword::keywords;
use crate::solution::Solution;

keywords!(
    /// Every role includes `viewer`, and `administrator` includes all. `reader` is the right to read message bodies.
    #[derive(PartialOrd, Ord)]
    Role {
        Viewer = "viewer",
        Operator = "operator",
        Reader = "reader",
        Designer = "designer",
        Deployer = "deployer",
        Administrator = "administrator",
    }
);

/// A role in one group, in all groups of a solution, or everywhere.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// An id. A request may give its name.
    pub solution: Option<String>,
    pub group: Option<String>,
    pub role: Role,
}

/// Where a role is asked for. A solution is given by its id.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach<'a> {
    Service,
    Solution(&'a str),
    Group(&'a str, &'a str),
    /// In the solution, or in any one of its groups.
    PartOf(&'a str),
    Anywhere,
}

impl Grant {
    pub fn everywhere(role: Role) -> Self {
        Self { solution: None, group: None, role }
    }

    pub fn allows(&self, role: Role, reach: Reach) -> bool {
        let holds = match (self.solution.as_deref(), reach) {
            (None, _) | (_, Reach::Anywhere) => true,
            (Some(_), Reach::Service) => false,
            (Some(own), Reach::PartOf(solution)) => own == solution,
            (Some(own), Reach::Solution(solution)) => own == solution && self.group.is_none(),
            (Some(own), Reach::Group(solution, group)) => {
                own == solution && self.group.as_ref().is_none_or(|own| own == group)
            }
        };
        holds && (role == Role::Viewer || self.role == role || self.role == Role::Administrator)
    }
}

impl std::fmt::Display for Grant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.solution, &self.group) {
            (None, _) => write!(f, "{} everywhere", self.role),
            (Some(solution), None) => write!(f, "{} in {solution}", self.role),
            (Some(solution), Some(group)) => write!(f, "{} in {solution} / {group}", self.role),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Need<'a> {
    pub role: Role,
    pub reach: Reach<'a>,
    /// What it is needed for, as the subject of a sentence.
    pub deed: String,
}

/// What it takes to save `after`, however it was arrived at: by an edit, a file, a copy or an undo.
///
/// An address decides where the service connects and sends its secrets, and a group's name decides whose rights hold
/// there. So both are for administrators.
pub fn needs<'a>(before: Option<&'a Solution>, after: &'a Solution) -> Vec<Need<'a>> {
    let (id, mut needs) = (&*after.id, Vec::new());
    let mut need = |role, reach, deed: String| needs.push(Need { role, reach, deed });
    let shared = |solution: &Solution| Solution { groups: Vec::new(), ..solution.clone() };
    match before {
        None => need(Role::Designer, Reach::Service, "Adding a solution".into()),
        Some(before) if shared(before) != shared(after) => {
            need(Role::Designer, Reach::Solution(id), "Changing what all groups share".into());
        }
        Some(_) => {}
    }
    for group in &after.groups {
        let (name, earlier) = (&*group.name, before.and_then(|before| before.group(&group.name)));
        // It has no broker, or the solution's own names on the private node.
        let harmless = GroupSettings { local: group.settings.local, ..Default::default() };
        match earlier {
            None if address(&group.settings) == address(&harmless) => {
                need(Role::Designer, Reach::Solution(id), format!("Adding the group {name}"));
            }
            Some(earlier) if address(&earlier.settings) == address(&group.settings) => {
                if earlier.settings.protected && !group.settings.protected {
                    need(Role::Administrator, Reach::Group(id, name), format!("Lifting the protection of {name}"));
                } else if earlier != group {
                    need(Role::Designer, Reach::Group(id, name), format!("Changing the group {name}"));
                }
            }
            _ => need(Role::Administrator, Reach::Service, format!("Setting the broker and the login of {name}")),
        }
    }
    for gone in before.iter().flat_map(|before| &before.groups).filter(|it| after.group(&it.name).is_none()) {
        need(Role::Administrator, Reach::Solution(id), format!("Removing or renaming the group {}", gone.name));
    }
    let known: Vec<_> = before.iter().flat_map(|before| &before.channels).map(|it| &it.medium).collect();
    for channel in after.channels.iter().filter(|channel| !known.contains(&&channel.medium)) {
        need(Role::Administrator, Reach::Service, format!("Setting up the channel {}", channel.name));
    }
    if !after.secret_routes().is_subset(&before.map(Solution::secret_routes).unwrap_or_default()) {
        need(
            Role::Administrator,
            Reach::Service,
            "Linking two groups, which gives one broker the other's login,".into(),
        );
    }
    needs
}

fn address(settings: &GroupSettings) -> impl PartialEq {
    let GroupSettings { local, servers, vhost, prefix, instance, username, password_env, tls, .. } = settings;
    (local, servers, vhost, prefix, instance, username, password_env, tls)
}

/// The files that a solution has Harebell read.
pub fn files(solution: &Solution) -> impl Iterator<Item = &str> {
    let of_groups = solution.groups.iter().flat_map(|group| files_of_group(&group.settings));
    // The private node runs on Harebell's machine, and reads the files of the links that leave it.
    let links = solution.links.iter().filter(|link| solution.group(&link.from).is_some_and(|it| it.settings.local));
    let of_links = links.flat_map(|link| &link.tls).flat_map(|tls| [&tls.ca, &tls.certificate, &tls.key]);
    of_groups
        .chain(of_links.filter_map(Option::as_deref))
        .chain(solution.channels.iter().filter_map(|channel| file_of_channel(&channel.medium)))
}

pub fn files_of_group(settings: &GroupSettings) -> impl Iterator<Item = &str> {
    settings.tls.iter().flat_map(|tls| [&tls.ca, &tls.certificate, &tls.key]).filter_map(Option::as_deref)
}

pub fn file_of_channel(medium: &Medium) -> Option<&str> {
    match medium {
        Medium::Mail(mail) => mail.smtp.ca.as_deref(),
        Medium::Webhook(_) => None,
    }
}

/// The name of a rule or a channel that is one user's own. No name in a design holds an `@`.
pub fn personal(name: &str, user: &str) -> String {
    format!("{name}@{user}")
}

/// The name without its user, and the user if it has one.
pub fn split_personal(name: &str) -> (&str, Option<&str>) {
    name.split_once('@').map_or((name, None), |(name, user)| (name, Some(user)))
}
