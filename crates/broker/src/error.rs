//! What can go wrong with a broker, sorted by what the user must do about it.

use lapin::ErrorKind;

/// Each keeps the broker's own reason. None holds a password.
#[derive(Debug, Clone, thiserror::Error)]
pub enum BrokerError {
    #[error("Cannot reach RabbitMQ at {reason}")]
    Unreachable { reason: String },
    #[error("Lost the connection to RabbitMQ while trying to {action}: {reason}")]
    Disconnected { action: String, reason: String },
    #[error("RabbitMQ at {server} refused the login of {username}")]
    LoginRefused { server: String, username: String },
    #[error("RabbitMQ at {server} has no vhost {vhost:?}")]
    VhostMissing { server: String, vhost: String },
    #[error("The user may not {action}: {reason}")]
    AccessRefused { action: String, reason: String },
    #[error("The management API does not answer at {server}: {reason}")]
    ManagementUnavailable { server: String, reason: String },
    #[error("Cannot {action}: {reason}")]
    NotFound { action: String, reason: String },
    #[error("Cannot {action}: another connection holds it")]
    Locked { action: String },
    #[error("RabbitMQ did not {action}: {reason}")]
    Failed { action: String, reason: String },
    #[error("TLS failed: {reason}")]
    Tls { reason: String, hint: &'static str },
    /// It could not be emptied for certain, so it was left.
    #[error("{queue} {reason}")]
    Occupied { queue: String, reason: String },
    #[error("The broker has changed since the plan was made: {what}")]
    Changed { what: String },
    #[error("Cancelled")]
    Stopped,
}

impl BrokerError {
    pub(crate) fn amqp(action: &str, error: &lapin::Error) -> Self {
        let action = action.to_string();
        let ErrorKind::ProtocolError(refusal) = error.kind() else {
            return Self::Disconnected { action, reason: error.to_string() };
        };
        let reason = refusal.get_message().to_string();
        match refusal.get_id() {
            320 => Self::Disconnected { action, reason },
            403 => Self::AccessRefused { action, reason },
            404 => Self::NotFound { action, reason },
            405 => Self::Locked { action },
            _ => Self::Failed { action, reason },
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::Unreachable { .. } => "Check that RabbitMQ is running, and the group's host and AMQP port.",
            Self::Disconnected { .. } => {
                "Check that RabbitMQ is running and has no memory or disk alarm, then try again."
            }
            Self::LoginRefused { .. } => {
                "Check the user name and the password. RabbitMQ lets guest in only from its own machine."
            }
            Self::VhostMissing { .. } => "Correct the group's vhost, or create it: rabbitmqctl add_vhost NAME",
            Self::AccessRefused { .. } => {
                "Give the user the tags policymaker and monitoring (rabbitmqctl set_user_tags), and configure, write \
                 and read rights in the vhost (rabbitmqctl set_permissions)."
            }
            Self::ManagementUnavailable { .. } => {
                "Turn the plugin on with `rabbitmq-plugins enable rabbitmq_management`, and check the group's \
                 management port."
            }
            Self::NotFound { .. } => "Check the name, and that the solution is deployed to this group.",
            Self::Locked { .. } => "Wait until the other has finished, and try again.",
            Self::Failed { .. } => "The broker's log may say more.",
            Self::Tls { hint, .. } => hint,
            Self::Occupied { .. } => "Clear that, and deploy again.",
            Self::Changed { .. } | Self::Stopped => "Deploy again to go on from here.",
        }
    }
}
