// Generated from the engine's command table by `cargo xtask types`. Do not edit.

export type Commands = {
  "solution.list": { request: ListSolutions; response: Solutions };
  "solution.create": { request: CreateSolution; response: DesignView };
  "solution.connect": { request: Connect; response: DesignView };
  "solution.duplicate": { request: DuplicateSolution; response: DesignView };
  "solution.delete": { request: DeleteSolution; response: Done };
  "solution.undelete": { request: UndeleteSolution; response: DesignView };
  "solution.import": { request: Import; response: ImportReport };
  "solution.export": { request: Export; response: SolutionFile };
  "solution.check": { request: Check; response: FileReport };
  "design.get": { request: GetDesign; response: DesignView };
  "design.edit": { request: EditDesign; response: DesignView };
  "design.restore": { request: Restore; response: DesignView };
  "design.history": { request: GetHistory; response: History };
  "design.compare": { request: Compare; response: Changes };
  "design.transport": { request: GetTransport; response: TransportForm };
  "design.patterns": { request: SuggestPatterns; response: Patterns };
  "design.cover": { request: CoverPattern; response: Cover };
  "design.objects": { request: ListObjects; response: Objects };
  "layout.get": { request: GetLayout; response: Layout };
  "layout.set": { request: SetLayout; response: Layout };
  "estate.explore": { request: Explore; response: Explored };
  "estate.adopt": { request: Adopt; response: Adopted };
  "plain.draw": { request: DrawObjects; response: ObjectGraph };
  "plain.trace": { request: Trace; response: Journey };
  "plain.form": { request: GetObjectForm; response: ObjectForm };
  "condition.form": { request: GetConditionForm; response: ConditionForm };
  "condition.parse": { request: ParseCondition; response: Condition };
  "condition.try": { request: TryCondition; response: ConditionRows };
  "route.simulate": { request: Simulate; response: Routing };
  "route.tests": { request: RunTests; response: TestResults };
  "group.test": { request: TestConnection; response: ConnectionChecks };
  "group.problems": { request: GetProblems; response: Checked };
  "group.defaults": { request: GroupDefaults; response: GroupSettings };
  "group.status": { request: GetStatus; response: BrokerStatus };
  "group.password": { request: SetPassword; response: PasswordKept };
  "deploy.plan": { request: MakePlan; response: PlanView };
  "deploy.apply": { request: Apply; response: Deployment };
  "deploy.history": { request: ListDeployments; response: Deployments };
  "deploy.show": { request: ShowDeployment; response: PastDeployment };
  "deploy.running": { request: GetRunning; response: Running };
  "deploy.compare": { request: CompareGroups; response: GroupComparison };
  "cluster.plan": { request: PlanCluster; response: ClusterView };
  "cluster.apply": { request: ApplyCluster; response: ClusterChange };
  "vhost.offer": { request: GetVhost; response: VhostOffer };
  "vhost.create": { request: CreateVhost; response: Done };
  "queues.list": { request: ListQueues; response: Queues };
  "queues.trends": { request: GetTrends; response: Trends };
  "queues.show": { request: ShowQueue; response: QueueDetail };
  "queues.purge": { request: Purge; response: Purged };
  "exchanges.list": { request: ListExchanges; response: Exchanges };
  "monitor.overview": { request: GetOverview; response: Overview };
  "monitor.refresh": { request: Refresh; response: Done };
  "monitor.state": { request: GetMonitoring; response: Monitoring };
  "monitor.switch": { request: SetMonitoring; response: Monitoring };
  "monitor.metrics": { request: ListMetrics; response: Metrics };
  "monitor.series": { request: GetSeries; response: Series };
  "monitor.log": { request: TailLog; response: BrokerLog };
  "dashboard.get": { request: GetDashboard; response: Dashboard };
  "dashboard.pin": { request: PinChart; response: Dashboard };
  "health.get": { request: GetHealth; response: Health };
  "health.endpoint": { request: ShowEndpoint; response: EndpointDetail };
  "health.events": { request: ListEvents; response: HealthEvents };
  "health.restart": { request: Restart; response: Restarted };
  "alerts.list": { request: ListAlerts; response: Alerts };
  "alerts.history": { request: ListActivations; response: Activations };
  "alerts.acknowledge": { request: Acknowledge; response: Acknowledged };
  "alerts.snooze": { request: SnoozeAlert; response: Snoozes };
  "alerts.report": { request: GetAlertReport; response: AlertReport };
  "alerts.form": { request: GetAlertForm; response: AlertForm };
  "alerts.try": { request: TryRule; response: RuleTrial };
  "alerts.mine": { request: GetMyAlerts; response: MyAlerts };
  "alerts.subscribe": { request: Subscribe; response: MyAlerts };
  "alerts.keep_private": { request: KeepPrivateRule; response: MyAlerts };
  "alerts.drop_private": { request: DropPrivateRule; response: MyAlerts };
  "channel.check": { request: CheckChannel; response: ChannelCheck };
  "channel.secret": { request: SetSecret; response: PasswordKept };
  "channel.test": { request: TestChannel; response: Done };
  "delivery.list": { request: ListDeliveries; response: Deliveries };
  "delivery.retry": { request: RetryDelivery; response: Done };
  "failed.sources": { request: ListSources; response: Sources };
  "failed.peek": { request: Peek; response: Peeked };
  "failed.collect": { request: Collect; response: Collected };
  "failed.collecting": { request: SetCollecting; response: Done };
  "failed.summary": { request: Summarise; response: FailedSummary };
  "failed.list": { request: ListFailed; response: FailedPage };
  "failed.groups": { request: GroupFailed; response: FailedGroups };
  "failed.chart": { request: ChartFailed; response: Timeline };
  "failed.index": { request: IndexFailed; response: Indexed };
  "failed.show": { request: ShowFailed; response: FailedMessage };
  "failed.edit": { request: EditFailed; response: FailedMessage };
  "failed.note": { request: NoteFailed; response: Done };
  "failed.preview": { request: PreviewResubmit; response: ResubmitPreview };
  "failed.resubmit": { request: Resubmit; response: Resubmission };
  "failed.mark": { request: MarkFailed; response: Marked };
  "failed.undo": { request: UndoMark; response: Marked };
  "failed.export": { request: ExportFailed; response: ExportPart };
  "failed.import": { request: ImportFailed; response: Imported };
  "failed.tidy": { request: Tidy; response: Expired };
  "resubmit.list": { request: ListResubmits; response: Resubmits };
  "resubmit.show": { request: ShowResubmit; response: ResubmitResults };
  "resubmit.cancel": { request: CancelResubmit; response: Done };
  "resubmit.resume": { request: ResumeResubmit; response: Resubmission };
  "redirect.list": { request: ListRedirects; response: Redirects };
  "redirect.set": { request: SetRedirect; response: Redirects };
  "search.list": { request: ListSearches; response: Searches };
  "search.save": { request: SaveSearch; response: Searches };
  "retention.get": { request: GetRetention; response: RetentionView };
  "retention.set": { request: SetRetention; response: RetentionView };
  "audit.list": { request: ListAudit; response: AuditTrail };
  "party.manifest": { request: ExportManifest; response: SolutionFile };
  "party.send": { request: SendMessages; response: Sent };
  "client.list": { request: ListClients; response: Clients };
  "client.open": { request: OpenClient; response: ClientView };
  "client.receive": { request: SetReceiving; response: ClientView };
  "client.arrivals": { request: ListArrivals; response: Arrivals };
  "client.close": { request: CloseClient; response: Done };
  "job.cancel": { request: Cancel; response: Done };
  "demo.start": { request: StartDemo; response: DemoStarted };
  "demo.traffic": { request: Traffic; response: TrafficState };
  "local.start": { request: StartLocal; response: LocalStatus };
  "local.stop": { request: StopLocal; response: LocalStatus };
  "local.status": { request: GetLocal; response: LocalStatus };
  "account.sign_in": { request: SignIn; response: NewToken };
  "account.sign_out": { request: SignOut; response: Done };
  "account.get": { request: GetAccount; response: Account };
  "account.password": { request: ChangePassword; response: Done };
  "token.list": { request: ListTokens; response: Tokens };
  "token.create": { request: CreateToken; response: NewToken };
  "token.revoke": { request: RevokeToken; response: Done };
  "user.list": { request: ListUsers; response: Users };
  "user.add": { request: AddUser; response: User };
  "user.change": { request: ChangeUser; response: User };
  "user.remove": { request: RemoveUser; response: Done };
  "user.log": { request: ListAccess; response: AccessLog };
};

/** The roles that each command needs, and where. */
export const ROLES: Record<keyof Commands, { roles: Role[]; place: string }> = {
  "solution.list": { roles: ["viewer"], place: "account" },
  "solution.create": { roles: ["designer"], place: "service" },
  "solution.connect": { roles: ["administrator"], place: "service" },
  "solution.duplicate": { roles: ["designer"], place: "service" },
  "solution.delete": { roles: ["administrator"], place: "solution" },
  "solution.undelete": { roles: ["designer"], place: "service" },
  "solution.import": { roles: ["designer"], place: "anywhere" },
  "solution.export": { roles: ["viewer"], place: "part" },
  "solution.check": { roles: ["viewer"], place: "anywhere" },
  "design.get": { roles: ["viewer"], place: "part" },
  "design.edit": { roles: ["designer"], place: "part" },
  "design.restore": { roles: ["designer"], place: "part" },
  "design.history": { roles: ["viewer"], place: "part" },
  "design.compare": { roles: ["viewer"], place: "part" },
  "design.transport": { roles: ["viewer"], place: "part" },
  "design.patterns": { roles: ["viewer"], place: "part" },
  "design.cover": { roles: ["viewer"], place: "part" },
  "design.objects": { roles: ["viewer"], place: "part" },
  "layout.get": { roles: ["viewer"], place: "part" },
  "layout.set": { roles: ["designer"], place: "solution" },
  "estate.explore": { roles: ["viewer"], place: "listing" },
  "estate.adopt": { roles: ["designer"], place: "whole" },
  "plain.draw": { roles: ["viewer"], place: "group" },
  "plain.trace": { roles: ["viewer"], place: "group" },
  "plain.form": { roles: ["viewer"], place: "anywhere" },
  "condition.form": { roles: ["viewer"], place: "anywhere" },
  "condition.parse": { roles: ["viewer"], place: "anywhere" },
  "condition.try": { roles: ["viewer"], place: "anywhere" },
  "route.simulate": { roles: ["viewer"], place: "part" },
  "route.tests": { roles: ["viewer"], place: "part" },
  "group.test": { roles: ["administrator"], place: "service" },
  "group.problems": { roles: ["viewer"], place: "listing" },
  "group.defaults": { roles: ["viewer"], place: "anywhere" },
  "group.status": { roles: ["viewer"], place: "group" },
  "group.password": { roles: ["administrator"], place: "group" },
  "deploy.plan": { roles: ["viewer"], place: "listing" },
  "deploy.apply": { roles: ["deployer"], place: "plan" },
  "deploy.history": { roles: ["viewer"], place: "part" },
  "deploy.show": { roles: ["viewer"], place: "part" },
  "deploy.running": { roles: ["viewer"], place: "listing" },
  "deploy.compare": { roles: ["viewer"], place: "groups" },
  "cluster.plan": { roles: ["viewer"], place: "listing" },
  "cluster.apply": { roles: ["deployer"], place: "plan" },
  "vhost.offer": { roles: ["viewer"], place: "listing" },
  "vhost.create": { roles: ["deployer"], place: "group" },
  "queues.list": { roles: ["viewer"], place: "group" },
  "queues.trends": { roles: ["viewer"], place: "group" },
  "queues.show": { roles: ["viewer"], place: "group" },
  "queues.purge": { roles: ["operator"], place: "group" },
  "exchanges.list": { roles: ["viewer"], place: "group" },
  "monitor.overview": { roles: ["viewer"], place: "group" },
  "monitor.refresh": { roles: ["viewer"], place: "group" },
  "monitor.state": { roles: ["viewer"], place: "group" },
  "monitor.switch": { roles: ["operator"], place: "group" },
  "monitor.metrics": { roles: ["viewer"], place: "anywhere" },
  "monitor.series": { roles: ["viewer"], place: "group" },
  "monitor.log": { roles: ["operator"], place: "group" },
  "dashboard.get": { roles: ["viewer"], place: "group" },
  "dashboard.pin": { roles: ["operator"], place: "group" },
  "health.get": { roles: ["viewer"], place: "group" },
  "health.endpoint": { roles: ["viewer"], place: "group" },
  "health.events": { roles: ["viewer"], place: "group" },
  "health.restart": { roles: ["operator"], place: "group" },
  "alerts.list": { roles: ["viewer"], place: "group" },
  "alerts.history": { roles: ["viewer"], place: "group" },
  "alerts.acknowledge": { roles: ["operator"], place: "group" },
  "alerts.snooze": { roles: ["operator"], place: "group" },
  "alerts.report": { roles: ["viewer"], place: "group" },
  "alerts.form": { roles: ["viewer"], place: "anywhere" },
  "alerts.try": { roles: ["viewer"], place: "group" },
  "alerts.mine": { roles: ["viewer"], place: "group" },
  "alerts.subscribe": { roles: ["viewer"], place: "group" },
  "alerts.keep_private": { roles: ["viewer"], place: "group" },
  "alerts.drop_private": { roles: ["viewer"], place: "group" },
  "channel.check": { roles: ["administrator"], place: "service" },
  "channel.secret": { roles: ["administrator"], place: "service" },
  "channel.test": { roles: ["administrator"], place: "service" },
  "delivery.list": { roles: ["viewer"], place: "group" },
  "delivery.retry": { roles: ["operator"], place: "group" },
  "failed.sources": { roles: ["viewer"], place: "listing" },
  "failed.peek": { roles: ["operator","reader"], place: "group" },
  "failed.collect": { roles: ["operator"], place: "group" },
  "failed.collecting": { roles: ["operator"], place: "group" },
  "failed.summary": { roles: ["viewer"], place: "group" },
  "failed.list": { roles: ["viewer"], place: "search" },
  "failed.groups": { roles: ["viewer"], place: "search" },
  "failed.chart": { roles: ["viewer"], place: "search" },
  "failed.index": { roles: ["operator"], place: "anywhere" },
  "failed.show": { roles: ["reader"], place: "message" },
  "failed.edit": { roles: ["operator","reader"], place: "message" },
  "failed.note": { roles: ["operator"], place: "message" },
  "failed.preview": { roles: ["operator"], place: "preview" },
  "failed.resubmit": { roles: ["operator"], place: "sending" },
  "failed.mark": { roles: ["operator"], place: "selection" },
  "failed.undo": { roles: ["operator"], place: "entry" },
  "failed.export": { roles: ["reader"], place: "selection" },
  "failed.import": { roles: ["operator"], place: "group" },
  "failed.tidy": { roles: ["operator"], place: "group" },
  "resubmit.list": { roles: ["viewer"], place: "group" },
  "resubmit.show": { roles: ["viewer"], place: "resubmit" },
  "resubmit.cancel": { roles: ["operator"], place: "resubmit" },
  "resubmit.resume": { roles: ["operator"], place: "resubmit" },
  "redirect.list": { roles: ["viewer"], place: "group" },
  "redirect.set": { roles: ["operator"], place: "group" },
  "search.list": { roles: ["viewer"], place: "group" },
  "search.save": { roles: ["operator"], place: "group" },
  "retention.get": { roles: ["viewer"], place: "group" },
  "retention.set": { roles: ["administrator"], place: "group" },
  "audit.list": { roles: ["viewer"], place: "group" },
  "party.manifest": { roles: ["viewer"], place: "group" },
  "party.send": { roles: ["operator"], place: "group" },
  "client.list": { roles: ["operator"], place: "group" },
  "client.open": { roles: ["operator"], place: "group" },
  "client.receive": { roles: ["operator"], place: "group" },
  "client.arrivals": { roles: ["operator","reader"], place: "group" },
  "client.close": { roles: ["operator"], place: "group" },
  "job.cancel": { roles: ["viewer"], place: "account" },
  "demo.start": { roles: ["administrator"], place: "service" },
  "demo.traffic": { roles: ["operator"], place: "service" },
  "local.start": { roles: ["administrator"], place: "service" },
  "local.stop": { roles: ["administrator"], place: "service" },
  "local.status": { roles: ["administrator"], place: "service" },
  "account.sign_in": { roles: ["viewer"], place: "open" },
  "account.sign_out": { roles: ["viewer"], place: "account" },
  "account.get": { roles: ["viewer"], place: "account" },
  "account.password": { roles: ["viewer"], place: "account" },
  "token.list": { roles: ["viewer"], place: "account" },
  "token.create": { roles: ["viewer"], place: "account" },
  "token.revoke": { roles: ["viewer"], place: "account" },
  "user.list": { roles: ["administrator"], place: "service" },
  "user.add": { roles: ["administrator"], place: "service" },
  "user.change": { roles: ["administrator"], place: "service" },
  "user.remove": { roles: ["administrator"], place: "service" },
  "user.log": { roles: ["administrator"], place: "service" },
};

export type AccessEntry = { id: number, at: number, author: string, detail: string, };

export type AccessLog = {
/**
 * Newest first.
 */
entries: Array<AccessEntry>, };

/**
 * Each list of roles has also those that another includes, and those that hold more widely.
 */
export type Account = { name: string,
/**
 * Null for the owner of the database, who may do everything.
 */
user: User | null,
/**
 * That of this request.
 */
token: Token | null,
/**
 * For the whole service.
 */
roles: Array<Role>, solutions: Array<SolutionRoles>, };

/**
 * Says that someone is on it. The alert stays until it recovers, and its recovery is still notified.
 */
export type Acknowledge = {
/**
 * When left out, all that are firing.
 */
ids?: Array<number>,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Acknowledged = { count: number, };

export type Action = "create" | "update" | "replace" | "move" | "remove";

/**
 * One alert, from firing to recovery.
 */
export type Activation = { id: number, rule: string,
/**
 * As it was when it fired, such as `Ready above 1000 for 2m`.
 */
condition: string, source: Source, metric: Metric, severity: AlertSeverity,
/**
 * Empty for the broker.
 */
entity: string,
/**
 * The figure with which it fired, and what was then known of why.
 */
value: number, cause: string | null, fired_at: number, ended_at: number | null,
/**
 * The figure with which it recovered, or why it ended without one.
 */
end_value: number | null, end_note: string | null, acknowledged_at: number | null, acknowledged_by: string | null, snoozed_until: number | null, };

export type Activations = { activations: Array<Activation>, };

/**
 * The first must be an administrator of the whole service. With that, the token that `serve` printed ends.
 */
export type AddUser = { name: string,
/**
 * Left out for a program, which has only API tokens.
 */
password?: Password,
/**
 * Where the user's subscriptions are sent.
 */
email?: string, grants?: Array<Grant>, };

/**
 * Makes the solution's plain objects those of the group's vhost. The broker is not changed.
 */
export type Adopt = {
/**
 * Just these exchanges, queues and policies, with their bindings to what is listed. Nothing else is then forgotten.
 */
only?: Array<Element>,
/**
 * Shows the result without saving it.
 */
dry_run?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Adopted = { design: DesignView,
/**
 * How many objects are new to the solution.
 */
added: number,
/**
 * What becomes of those that it already lists.
 */
changes: Array<Change>, left_out: Array<LeftOut>, };

export type AlertForm = { ready_made: Array<AlertRule>, placeholders: Array<Placeholder>,
/**
 * The usual templates.
 */
subject: string, body: string, html: string, };

/**
 * Bar `n` counts from `start + n * step`, in Unix milliseconds.
 */
export type AlertReport = { total: number, start: number, step: number,
/**
 * Each is sorted by count.
 */
by_source: Array<Tally>, by_severity: Array<Tally>, by_metric: Array<Tally>, by_rule: Array<Tally>, };

export type AlertRule = { name: string, source: Source,
/**
 * Narrows queues and exchanges to a root topic.
 */
topic: string | null,
/**
 * Narrows queues to a party.
 */
party: string | null,
/**
 * One queue, exchange or node, by its name on the broker. In place of a topic and a party.
 */
entity: string | null, metric: Metric,
/**
 * One of these two, in the metric's unit. A flag has neither.
 */
above: number | null, below: number | null,
/**
 * How long it must hold, such as `2m`. Null fires at once.
 */
for: string | null, severity: AlertSeverity,
/**
 * Channels, by name. `Desktop` needs no definition.
 */
notify: Array<string>,
/**
 * None listed means all.
 */
groups: Array<string>, enabled: boolean, };

export type AlertSeverity = "info" | "warning" | "critical";

export type AlertSubscription = { rule: string, channels: Array<string>, };

export type Alerts = {
/**
 * The first 500, by severity and then newest first.
 */
firing: Array<Activation>, firing_count: number,
/**
 * Firing, and neither acknowledged nor snoozed.
 */
unattended: number,
/**
 * The worst of those.
 */
severity: AlertSeverity | null,
/**
 * Every rule of the solution.
 */
rules: Array<RuleView>, snoozes: Array<Snooze>,
/**
 * Notifications that are being retried, or have been given up.
 */
undelivered: number, monitoring: Monitoring, };

export type ApiError = { code: ErrorCode, message: string, hint: string | null,
/**
 * The problems of an invalid solution.
 */
diagnostics: Array<Diagnostic>, };

export type Apply = { job?: string,
/**
 * The name of a protected group.
 */
confirm?: string, fingerprint: string,
/**
 * An earlier revision, to roll back to or to promote. The newest when left out.
 */
revision?: number,
/**
 * Moves the messages of queues that are to be removed to the failed messages, so that those can go.
 */
collect?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Does the steps that are neither blocked nor manual.
 */
export type ApplyCluster = { job?: string,
/**
 * The name of a protected group.
 */
confirm?: string, fingerprint: string,
/**
 * The node to move everything off. When left out, the plan evens the load out.
 */
retire?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ArgumentRow = { key: string, type: ArgumentType,
/**
 * As typed. A list or a table is JSON.
 */
value: string, };

export type ArgumentType = "text" | "integer" | "float" | "boolean" | "list" | "table" | "void";

/**
 * One attempt at a message.
 */
export type Arrival = { number: number, at: number, topic: string, sender: string | null, attempt: number,
/**
 * The client failed it on purpose.
 */
failed: boolean,
/**
 * Milliseconds.
 */
latency: number | null, properties: Array<Field>, headers: Array<Field>, size: number,
/**
 * Its first 16 KiB.
 */
body: Body, };

/**
 * Of the last 200, oldest first.
 */
export type Arrivals = { arrivals: Array<Arrival>, };

export type AuditAction = "collect" | "switch" | "peek" | "edit" | "note" | "resubmit" | "resume" | "cancel" | "discard" | "resolve" | "restore" | "undo" | "export" | "import" | "redirect" | "retention" | "remove" | "purge" | "restart" | "send" | "receive" | "balance" | "retire";

export type AuditEntry = { id: number, at: number, author: string, action: AuditAction, detail: string,
/**
 * Of messages.
 */
count: number | null,
/**
 * When it is about one.
 */
message: number | null, };

export type AuditTrail = {
/**
 * Newest first.
 */
entries: Array<AuditEntry>, };

export type Behaviour = {
/**
 * The handler fails on every nth attempt that it sees. 0 is never.
 */
fail_every: number,
/**
 * How long it takes over each, up to a minute.
 */
delay_millis: number, };

export type Body = { encoding: Encoding, data: string, };

export type BrokerLog = {
/**
 * Whether a node sends its log to the exchange. Null when the user may not see that.
 */
enabled: boolean | null,
/**
 * How to turn it on, unless it is known to be.
 */
how: string | null,
/**
 * Why it is not being read.
 */
error: ApiError | null,
/**
 * Those that match, of the last 5,000. Oldest first.
 */
lines: Array<LogLine>,
/**
 * The number of the newest line, matching or not.
 */
last: number, };

export type BrokerObject = { kind: ObjectKind, name: string, purpose: string, topic: string | null, party: string | null, settings: Array<ObjectSetting>, };

export type BrokerStatus = {
/**
 * Every topic is in memory and the group has no broker, so the rest is empty.
 */
in_memory: boolean, server: string, vhost: string, version: string, nodes_running: number | null, nodes_total: number | null, };

export type Cancel = { job: string, };

/**
 * Stops a job, whichever process runs it.
 */
export type CancelResubmit = { id: number, };

export type Cause = "slow_receiver" | "absent_receiver" | "dead_letters" | "destination_down" | "destination_refuses" | "no_route";

export type Change = { kind: ChangeKind,
/**
 * Under its newer name.
 */
element: Element, text: string, before: string | null, after: string | null, };

export type ChangeKind = "added" | "removed" | "renamed" | "changed";

/**
 * It ends the user's other sign-ins.
 */
export type ChangePassword = { current: Password, new: Password, };

/**
 * What is left out stays.
 */
export type ChangeUser = { name: string,
/**
 * It ends the user's sign-ins.
 */
password?: Password,
/**
 * Empty removes it.
 */
email?: string,
/**
 * Neither the password nor a token of a disabled user is taken.
 */
disabled?: boolean, grant?: Array<Grant>, revoke?: Array<Grant>, };

export type Changes = { changes: Array<Change>, };

export type Channel = { name: string, medium: Medium, };

export type ChannelCheck = {
/**
 * Each has the `key` that its field has in a solution file, such as `smtp.host`.
 */
diagnostics: Array<Diagnostic>, secrets: Array<SecretState>,
/**
 * Of a made-up alert. The body is source text, also when it is HTML.
 */
subject: string | null, body: string, };

/**
 * Some metrics of one entity.
 */
export type Chart = { source: Source,
/**
 * Empty for the broker.
 */
entity: string, metrics: Array<Metric>, };

export type ChartFailed = { filter?: FailedFilter,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Says what an import of the same would do.
 */
export type Check = { text: string, name?: string,
/**
 * Which to take, of definitions that have several.
 */
vhost?: string,
/**
 * It names a solution that the file does not.
 */
file_name?: string, };

/**
 * Checks a channel that need not be saved, and shows what it would send. Nothing is sent.
 */
export type CheckChannel = { channel: Channel,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type CheckOutcome = "passed" | "warning" | "failed" | "skipped";

export type CheckSubject = "amqp" | "management" | "rights" | "version";

export type Checked = { diagnostics: Array<Diagnostic>, };

export type ClientView = {
/**
 * The name under which it was opened.
 */
party: string,
/**
 * Of the design that it follows, which decides the next two.
 */
revision: number, sendable_topics: Array<string>,
/**
 * Root topics.
 */
received_topics: Array<string>, receiving: boolean, behaviour: Behaviour,
/**
 * It has stepped aside for a deployment.
 */
paused: boolean,
/**
 * Why its sends are held up.
 */
pressure: string | null, problems: Array<string>, sent: number, undelivered: number, handled: number, filtered: number, duplicates: number, retries: number, failed: number,
/**
 * Messages a second, over the last one.
 */
send_rate: number, receive_rate: number,
/**
 * From the send to the handler, over the last 1,000 first attempts whose sender was a party.
 */
latency: Latency | null, };

/**
 * In the order in which they were opened.
 */
export type Clients = { clients: Array<ClientView>, };

export type CloseClient = { party: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ClosedConnection = { connection: ConnectionRow,
/**
 * Why it is still open.
 */
error: ApiError | null, };

export type ClusterAction = "add_server" | "add_replica" | "move_parties" | "close_connection" | "move_queue" | "remove_replica" | "rebalance" | "drop_server";

export type ClusterChange = { steps: Array<ClusterResult>,
/**
 * Why the work ended early.
 */
stopped: string | null,
/**
 * A fresh plan, unless the work ended early or the broker could not be read.
 */
left: ClusterView | null, };

export type ClusterResult = { outcome: StepOutcome, error: string | null, action: ClusterAction,
/**
 * The queue, the server or the connection. Empty where the step is about many.
 */
subject: string,
/**
 * Nodes.
 */
from: string | null, to: string | null, reason: string, risk: Risk,
/**
 * Why it cannot be done yet.
 */
blocked: string | null,
/**
 * Why Harebell leaves it to the user.
 */
manual: string | null,
/**
 * What does the same in a POSIX shell.
 */
command: string | null,
/**
 * What does the same to the design.
 */
edit: Edit | null, messages: number | null, };

export type ClusterStep = { action: ClusterAction,
/**
 * The queue, the server or the connection. Empty where the step is about many.
 */
subject: string,
/**
 * Nodes.
 */
from: string | null, to: string | null, reason: string, risk: Risk,
/**
 * Why it cannot be done yet.
 */
blocked: string | null,
/**
 * Why Harebell leaves it to the user.
 */
manual: string | null,
/**
 * What does the same in a POSIX shell.
 */
command: string | null,
/**
 * What does the same to the design.
 */
edit: Edit | null, messages: number | null, };

export type ClusterView = { group: string,
/**
 * That of the design, for a step's edit.
 */
revision: number, broker_version: string,
/**
 * Pass it to `cluster.apply`, which refuses if the plan is then another.
 */
fingerprint: string, nodes: Array<NodeShare>,
/**
 * In the order in which they are to be done.
 */
steps: Array<ClusterStep>,
/**
 * What is uneven, in a sentence. Null when nothing is, and while a node is being retired.
 */
imbalance: string | null,
/**
 * Null unless a node is to be retired.
 */
retirement: Retirement | null, warnings: Array<string>, };

/**
 * Moves messages from the broker into the database.
 */
export type Collect = { job?: string,
/**
 * In place of the solution's own dead-letter and Undelivered queues and the other sources that are switched on.
 */
queues?: Array<string>,
/**
 * Otherwise it runs until it is cancelled.
 */
until_empty?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Collected = { collected: number,
/**
 * Expired messages of topics that ask for those to be discarded.
 */
discarded: number,
/**
 * They came again after a crash, and were stored already.
 */
already_stored: number,
/**
 * Of those collected.
 */
possible_duplicates: number, queues: Array<string>,
/**
 * Queues that were left to another collector.
 */
held: Array<HeldQueue>, warnings: Array<string>, };

export type Compare = { solution?: string, from: number,
/**
 * The newest when left out.
 */
to?: number, };

/**
 * Connects to both groups.
 */
export type CompareGroups = { solution?: string, from: string, to: string, };

export type Compression = "gzip" | "zlib" | "deflate";

export type Condition = { "kind": "all", conditions: Array<Condition>, } | { "kind": "any", conditions: Array<Condition>, } | { "kind": "xor", conditions: Array<Condition>, } | { "kind": "not", condition: Condition, } | { "kind": "leaf" } & Leaf;

export type ConditionForm = { operators: Array<OperatorChoice>, properties: Array<MessageProperty>, max_depth: number, };

/**
 * One line of a condition, and what it made of a message.
 */
export type ConditionRow = {
/**
 * Child indexes from the root. The child of a `not` is 0.
 */
path: Array<number>, text: string,
/**
 * Null when there is no message to try.
 */
verdict: Verdict | null,
/**
 * The first values that a leaf read. None means that its operand is missing.
 */
found: Array<string>, problem: string | null,
/**
 * A leaf that decided the whole.
 */
decisive: boolean, };

/**
 * Parents first, so the first row is the whole condition.
 */
export type ConditionRows = { rows: Array<ConditionRow>, };

/**
 * Tries a broker, and only then saves a solution with that one group and no topics.
 */
export type Connect = { name: string, group: string, settings: GroupSettings, password?: Password, };

export type ConnectionCheck = { subject: CheckSubject,
/**
 * AMQP and the management API are tried on every server.
 */
server: string | null, outcome: CheckOutcome, message: string, hint: string | null, code: ErrorCode | null, };

export type ConnectionChecks = { checks: Array<ConnectionCheck>, };

export type ConnectionRow = {
/**
 * The broker's name for it.
 */
name: string,
/**
 * What the client calls it, or else the client's library.
 */
client: string | null,
/**
 * The name that a party gives its machine, or else the peer's address.
 */
host: string | null, user: string | null, node: string | null,
/**
 * `running`; `flow` while it is slowed; `blocked` by an alarm, or `blocking` if it has not published in one.
 */
state: string | null, channels: number | null, connected_at: number | null,
/**
 * The party of this solution that it names itself as.
 */
party: string | null,
/**
 * The queues that it consumes.
 */
queues: Array<string>, };

/**
 * The declared topics that a pattern covers.
 */
export type Cover = { topics: Array<string>, problem: string | null, };

export type CoverPattern = { solution?: string, pattern: string, };

export type Coverage = { entities: number,
/**
 * Of those, how many are past the threshold now, and how many have no figure.
 */
breached: number, unknown: number,
/**
 * Up to five, those that are past it first.
 */
examples: Array<EntityFigure>, };

/**
 * An empty solution with the group Local.
 */
export type CreateSolution = { name: string, };

/**
 * An API token has the roles of its user, as they are at each request.
 */
export type CreateToken = {
/**
 * What it is for.
 */
name: string,
/**
 * When left out, oneself.
 */
user?: string,
/**
 * Such as `90d`. When left out, it holds until it is revoked.
 */
lifetime?: string, };

/**
 * Creates the group's vhost if it is missing, and gives its user every right there.
 */
export type CreateVhost = {
/**
 * The name of a protected group.
 */
confirm?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Dashboard = {
/**
 * At most 50.
 */
charts: Array<Chart>, };

/**
 * One entry of RabbitMQ's `x-death` header.
 */
export type Death = { queue: string, reason: string, count: number | null,
/**
 * Unix milliseconds.
 */
time: number | null, exchange: string | null, routing_keys: Array<string>, };

/**
 * Hides a solution. Its history and its failed messages are kept, and its brokers are not touched.
 */
export type DeleteSolution = { solution?: string, };

export type DeletedSolution = { id: string, name: string, deleted_at: number,
/**
 * Its failed messages, which are kept.
 */
unresolved: number, };

export type Deliveries = { deliveries: Array<Delivery>, };

export type Delivery = { id: number, channel: string, rule: string, summary: string, state: DeliveryState, attempts: number, created_at: number,
/**
 * The next attempt, while it is pending.
 */
due_at: number, tried_at: number | null,
/**
 * Why the last attempt failed.
 */
error: string | null, };

/**
 * `failed` has been given up. `dismissed` was stopped by someone, or was for a desktop with no window open.
 */
export type DeliveryState = "pending" | "sent" | "failed" | "dismissed";

export type DemoStarted = { solution: string, group: string, };

export type Deployment = {
/**
 * In the history. Null when there was nothing to do.
 */
id: number | null, outcome: DeploymentOutcome, steps: Array<StepResult>, error: ApiError | null, };

/**
 * `Partial` is everything but the blocked steps. `Unfinished` is still running, or its process died. After any but
 * `Done` and `Partial`, the next deployment does the rest.
 */
export type DeploymentOutcome = "done" | "partial" | "failed" | "cancelled" | "unfinished";

export type DeploymentSummary = { id: number, group: string, revision: number,
/**
 * What that revision changed.
 */
summary: string, author: string, started_at: number, finished_at: number | null, outcome: DeploymentOutcome, applied: number, planned: number, error: string | null, };

/**
 * Newest first.
 */
export type Deployments = { deployments: Array<DeploymentSummary>, more: boolean, };

export type DesignView = { revision: number,
/**
 * What the last change did.
 */
summary: string, author: string, solution: Solution, diagnostics: Array<Diagnostic>, edges: Array<Edge>, };

export type Destination = "queue" | "exchange";

export type Diagnostic = { severity: Severity,
/**
 * Stays the same between releases, unlike the message.
 */
code: string, message: string, hint: string | null, element: Element,
/**
 * The property at fault: a key, or a key and an index such as `receive.2`.
 */
key: string | null,
/**
 * Set when only this group has the problem.
 */
group: string | null,
/**
 * Set when the design came from a file.
 */
line: number | null, fix: Fix | null, };

export type Difference = { key: string, before: string | null, after: string | null, };

export type Direction = "send" | "receive";

/**
 * The response of a command that has nothing to say.
 */
export type Done = Record<symbol, never>;

/**
 * The objects that the solution becomes, plain and designed. It connects to no broker.
 */
export type DrawObjects = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type DropPrivateRule = { name: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * A copy with an id of its own.
 */
export type DuplicateSolution = { solution?: string, name: string, };

export type Edge = { party: string,
/**
 * The root topic.
 */
topic: string, direction: Direction, patterns: Array<string>,
/**
 * Whether any of the patterns has a condition.
 */
conditional: boolean, };

export type EdgeRate = { party: string, topic: string, direction: Direction,
/**
 * Messages a second that the party sends, or that are routed to it. Null where a topic's senders cannot be told apart.
 */
rate: number | null, };

export type Edit = { "type": "batch", edits: Array<Edit>, } | { "type": "duplicate", elements: Array<Element>, } | { "type": "forget_rename", element: Element, } | { "type": "rename", element: Element, to: string, } | { "type": "describe", element: Element, description: string, } | { "type": "remove", element: Element, } | { "type": "add_topic", name: string, } | { "type": "add_subtopic", topic: string, name: string, } | { "type": "rename_subtopic", topic: string, name: string, to: string, } | { "type": "remove_subtopic", topic: string, name: string, } | { "type": "set_transport", topic: string, group: string | null, key: string, value: string | null, } | { "type": "apply_preset", topic: string, group: string | null, preset: Preset, } | { "type": "add_condition", name: string, condition: Condition, } | { "type": "set_condition", name: string, condition: Condition, } | { "type": "add_test", test: RoutingTest, } | { "type": "set_test", test: RoutingTest, } | { "type": "connect", party: string, direction: Direction, topic: string, } | { "type": "disconnect", party: string, direction: Direction, topic: string, } | { "type": "add_party", name: string, } | { "type": "set_party_groups", party: string, groups: Array<string>, } | { "type": "add_subscription", party: string, direction: Direction, subscription: Subscription, } | { "type": "set_subscription", party: string, direction: Direction, index: number, subscription: Subscription, } | { "type": "remove_subscription", party: string, direction: Direction, index: number, } | { "type": "add_group", name: string, settings: GroupSettings, } | { "type": "set_group", name: string, settings: GroupSettings, } | { "type": "add_link", link: Link, } | { "type": "set_link", link: Link, } | { "type": "add_alert", rule: AlertRule, } | { "type": "set_alert", rule: AlertRule, } | { "type": "add_channel", channel: Channel, } | { "type": "set_channel", channel: Channel, } | { "type": "add_exchange", exchange: PlainExchange, } | { "type": "set_exchange", exchange: PlainExchange, } | { "type": "add_queue", queue: PlainQueue, } | { "type": "set_queue", queue: PlainQueue, } | { "type": "set_queue_type", name: string, to: QueueKind, } | { "type": "add_binding", binding: PlainBinding, } | { "type": "set_binding", name: string, binding: PlainBinding, } | { "type": "add_policy", policy: PlainPolicy, } | { "type": "set_policy", policy: PlainPolicy, } | { "type": "set_removal", element: Element, remove: boolean, } | { "type": "forget_deleted" };

/**
 * Saves an edit as a new revision.
 */
export type EditDesign = { solution?: string,
/**
 * The revision that the user sees. If it is no longer the newest, the edit is refused.
 */
revision?: number, edit: Edit,
/**
 * Shows the result without saving it.
 */
dry_run?: boolean, };

/**
 * Changes what a resubmit sends, on top of any earlier edit. The original is kept.
 */
export type EditFailed = { id: number,
/**
 * Null goes back to the original body.
 */
body?: Body | null,
/**
 * The body is given opened, and is compressed as the original is.
 */
compress?: boolean, headers?: Array<FieldChange>, properties?: Array<FieldChange>,
/**
 * Drops every earlier edit first.
 */
reset?: boolean,
/**
 * Only answers with the message as it would be.
 */
dry_run?: boolean, };

/**
 * Points at one part of a solution.
 */
export type Element = { "kind": "solution" } | { "kind": "topic", name: string, } | { "kind": "party", name: string, } | { "kind": "condition", name: string, } | { "kind": "group", name: string, } | { "kind": "link", name: string, } | { "kind": "test", name: string, } | { "kind": "channel", name: string, } | { "kind": "alert", name: string, } | { "kind": "exchange", name: string, } | { "kind": "queue", name: string, } | { "kind": "binding", name: string, } | { "kind": "policy", name: string, };

export type Encoding = "text" | "base64";

export type Endpoint = { kind: EndpointKind, name: string, };

export type EndpointDetail = { health: EndpointHealth,
/**
 * A topic's are those of its senders and receivers.
 */
connections: Array<ConnectionRow>,
/**
 * All that serve it, with retry and dead-letter queues.
 */
queues: Array<QueueRow>,
/**
 * Those that last, then those of the last day, newest first.
 */
events: Array<HealthEvent>, };

export type EndpointHealth = { state: HealthState,
/**
 * Why it is in that state, in a line.
 */
reason: string,
/**
 * Messages a second that are sent to a topic, or delivered to a party or from a queue.
 */
rate: number | null, connections: number, hosts: Array<string>,
/**
 * Events of the last day, with those that still last.
 */
errors: number, warnings: number, kind: EndpointKind, name: string, };

export type EndpointKind = "topic" | "party" | "queue" | "exchange";

export type EntityFigure = { entity: string, value: number | null, breached: boolean, };

export type ErrorCode = "invalid_request" | "unknown_command" | "forbidden" | "sign_in_required" | "too_many_requests" | "service_unreachable" | "not_found" | "ambiguous" | "conflict" | "invalid_solution" | "invalid_edit" | "confirmation_required" | "password_required" | "broker_unreachable" | "login_refused" | "vhost_missing" | "access_refused" | "management_unavailable" | "broker_failed" | "tls" | "local_node" | "unsupported" | "locked" | "stale_plan" | "not_deployed" | "not_allowed" | "undelivered" | "notification_failed" | "storage" | "cancelled" | "internal";

export type Event = { "type": "design_changed", solution: string, } | { "type": "failed_changed", solution: string, group: string, } | { "type": "alerts_changed", solution: string, group: string, } | { "type": "progress", job: string, label: string, done: number, total: number | null, } | { "type": "notice", title: string, text: string, };

export type ExchangeView = { health: HealthState,
/**
 * Events of the last day. For a topic's exchange, those of the topic.
 */
errors: number, warnings: number,
/**
 * Empty for the default exchange.
 */
name: string, kind: string, durable: boolean,
/**
 * Null for an exchange that is not this solution's.
 */
topic: string | null,
/**
 * It is that topic's dead-letter exchange.
 */
dead_letters: boolean,
/**
 * The topic that links bring in through it.
 */
entrance_of: string | null,
/**
 * Since the broker started. It counts what clients publish, and not what it dead-letters itself.
 */
messages_in: number | null, messages_out: number | null, rate_in: number | null, rate_out: number | null, };

export type Exchanges = { observed_at: number, exchanges: Array<ExchangeView>, };

/**
 * How many messages are past their retention.
 */
export type Expired = { resolved: number, discarded: number, unresolved: number, };

/**
 * Everything in the group's vhost, whoever made it. It takes every listing of the broker.
 */
export type Explore = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Explored = { vhost: string, broker_version: string,
/**
 * A built-in exchange is left out while nothing uses it.
 */
nodes: Array<ObjectNode>, links: Array<ObjectLink>, policies: Array<PolicyUse>, hazards: Array<Hazard>,
/**
 * Those that the solution marks for deletion themselves, and not through one of their ends.
 */
marked_bindings: Array<TitledBinding>, };

export type Export = { solution?: string,
/**
 * TOML when left out. The other two are JSON.
 */
format?: FileFormat,
/**
 * Whose names and vhost those have. AsyncAPI takes the first when it is left out.
 */
group?: string, };

/**
 * Gives one part of the file. Here `all` includes messages of unknown outcome.
 */
export type ExportFailed = { selection: Selection, limit?: number, format: ExportFormat,
/**
 * The `next` of the part before.
 */
after?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ExportFormat = "jsonl" | "csv";

/**
 * The newest design as a manifest, for the parties of a group with `manifest = false`.
 */
export type ExportManifest = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ExportPart = { text: string,
/**
 * Messages in this part, and after it.
 */
count: number, remaining: number,
/**
 * Null at the end.
 */
next: number | null, };

/**
 * Each is also the filter's key for it.
 */
export type Facet = "cause" | "party" | "queue" | "source" | "topic" | "message_type" | "exception_type" | "reason";

/**
 * A message must pass all that is given. For a facet, the empty text means those that have none.
 */
export type FailedFilter = {
/**
 * Text that starts at a word of the body, the headers, the error, the note, the routing key or a queue's name.
 */
search?: string,
/**
 * Also finds the text within words, by reading every message.
 */
anywhere?: boolean,
/**
 * A JSONPath that must find something in the body, or a test such as `$.total > 100`.
 */
json_path?: string, cause?: string, party?: string,
/**
 * Where it failed.
 */
queue?: string,
/**
 * Where it was collected.
 */
source?: string,
/**
 * The routing key.
 */
topic?: string, message_type?: string, exception_type?: string, reason?: string,
/**
 * Failed at or after this, in Unix milliseconds.
 */
since?: number,
/**
 * Failed before this.
 */
until?: number,
/**
 * Left out, it is all that are neither resolved nor discarded.
 */
status?: FailedStatus,
/**
 * Short for the status `resolved`.
 */
resolved?: boolean,
/**
 * Only possible duplicates.
 */
duplicates?: boolean, };

export type FailedGroup = {
/**
 * As a filter takes it: empty for those that have none.
 */
value: string, count: number, first_at: number, last_at: number, };

export type FailedGroups = {
/**
 * Of messages.
 */
total: number,
/**
 * Also those past the limit.
 */
group_count: number,
/**
 * The largest first.
 */
groups: Array<FailedGroup>, };

export type FailedMessage = {
/**
 * Sent in place of the original. Each is null where that part has not been edited.
 */
edited_body: Body | null, edited_opened: Opened | null, edited_properties: Array<Field> | null, edited_headers: Array<Field> | null,
/**
 * How the edited properties and headers differ.
 */
changes: Array<FieldDifference>,
/**
 * The headers and properties that a resubmit leaves out.
 */
cleaned: Array<string>,
/**
 * This message with those that it failed as before and since, oldest first.
 */
chain: Array<FailedRow>,
/**
 * What was done to it alone, and the last action that changed its status.
 */
actions: Array<AuditEntry>, id: number, status: FailedStatus,
/**
 * The queue that it was collected from.
 */
source_queue: string,
/**
 * The queue where it failed.
 */
origin_queue: string | null,
/**
 * How that was inferred, or why it is not known. Null where the message states it.
 */
origin_note: string | null,
/**
 * The queues that it may have failed in, when there are several.
 */
origin_candidates: Array<string>,
/**
 * Or another framework's endpoint or consumer.
 */
party: string | null, exchange: string,
/**
 * Whether it was first sent to that exchange, and so can go to its topic again.
 */
knows_exchange: boolean, routing_key: string, framework: string | null, message_type: string | null, reason: string, exception_type: string | null,
/**
 * The error and then its causes, a line each.
 */
error: string | null,
/**
 * The exception and the error without their ids and numbers, or else the reason.
 */
cause: string, attempts: number | null, host: string | null, failed_at: number, collected_at: number,
/**
 * Or discarded.
 */
resolved_at: number | null, message_id: string | null, size: number, preview: string, edited: boolean, note: string | null,
/**
 * It has no id, and came again after a crash looking just like one that was stored.
 */
possible_duplicate: boolean,
/**
 * The message whose resubmit failed as this one.
 */
previous: number | null, resubmit_error: string | null, properties: Array<Field>, headers: Array<Field>, deaths: Array<Death>, stack_trace: string | null, body: Body,
/**
 * Null for a body that is not compressed.
 */
opened: Opened | null,
/**
 * The body in which EasyNetQ wrapped all of the above.
 */
envelope: Body | null,
/**
 * Why the body may not be what was sent.
 */
caveat: string | null, };

export type FailedPage = { total: number, messages: Array<FailedRow>, };

export type FailedRow = { id: number, status: FailedStatus,
/**
 * The queue that it was collected from.
 */
source_queue: string,
/**
 * The queue where it failed.
 */
origin_queue: string | null,
/**
 * How that was inferred, or why it is not known. Null where the message states it.
 */
origin_note: string | null,
/**
 * The queues that it may have failed in, when there are several.
 */
origin_candidates: Array<string>,
/**
 * Or another framework's endpoint or consumer.
 */
party: string | null, exchange: string,
/**
 * Whether it was first sent to that exchange, and so can go to its topic again.
 */
knows_exchange: boolean, routing_key: string, framework: string | null, message_type: string | null, reason: string, exception_type: string | null,
/**
 * The error and then its causes, a line each.
 */
error: string | null,
/**
 * The exception and the error without their ids and numbers, or else the reason.
 */
cause: string, attempts: number | null, host: string | null, failed_at: number, collected_at: number,
/**
 * Or discarded.
 */
resolved_at: number | null, message_id: string | null, size: number, preview: string, edited: boolean, note: string | null,
/**
 * It has no id, and came again after a crash looking just like one that was stored.
 */
possible_duplicate: boolean,
/**
 * The message whose resubmit failed as this one.
 */
previous: number | null, resubmit_error: string | null, };

/**
 * `Unknown` was in flight at a crash or a time-out, so its queue may have it.
 */
export type FailedStatus = "unresolved" | "sending" | "unknown" | "resolved" | "discarded";

export type FailedSummary = {
/**
 * With those that are being sent, or of unknown outcome.
 */
unresolved: number, unknown: number, possible_duplicates: number, resolved: number, discarded: number,
/**
 * Of the unresolved.
 */
by_party: Array<PartyCount>,
/**
 * Whether any source is switched on.
 */
collecting: boolean,
/**
 * Whether all of the solution's own queues are.
 */
collecting_own: boolean, collector_error: ApiError | null,
/**
 * Messages that a search must still read one by one. It finds them all the same.
 */
unindexed: number, };

/**
 * A property or a header as text.
 */
export type Field = { name: string, type: string, value: string,
/**
 * An array or a table as it is edited: JSON that names the type of each number.
 */
typed?: string, };

export type FieldChange = { name: string,
/**
 * Of a header. Left out, it keeps the type that it has, and a new one is a string.
 */
type?: string,
/**
 * Null removes it.
 */
value: string | null, };

export type FieldDifference = { is_header: boolean, name: string, before: Field | null, after: Field | null, };

export type FileFormat = "toml" | "definitions" | "asyncapi";

export type FileReport = { diagnostics: Array<Diagnostic>, format: FileFormat,
/**
 * Of definitions. With several and none chosen, the diagnostics are of them all.
 */
vhosts: Array<VhostChoice>,
/**
 * What would be saved. Null while there is an error, or no vhost is chosen.
 */
outcome: ImportOutcome | null, left_out: Array<LeftOut>, };

/**
 * The first nine are the stages of back-pressure, the worst first.
 */
export type FindingKind = "connections_blocked" | "memory_alarm" | "disk_alarm" | "senders_refused" | "queue_full" | "memory_high" | "disk_low" | "queue_filling" | "queue_growing" | "offline" | "node_down" | "partition" | "queue_down" | "queue_missing" | "link_down" | "link_refused" | "stuck" | "no_consumer" | "stalled" | "failures" | "retrying" | "unroutable" | "descriptors_high" | "drift";

/**
 * An edit that removes a problem.
 */
export type Fix = { label: string, edit: Edit, };

export type GetAccount = Record<symbol, never>;

/**
 * What the forms of rules and channels offer.
 */
export type GetAlertForm = Record<symbol, never>;

/**
 * The alerts that started in a time up to now.
 */
export type GetAlertReport = {
/**
 * From a minute to 90 days.
 */
seconds: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type GetConditionForm = Record<symbol, never>;

export type GetDashboard = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type GetDesign = { solution?: string, };

/**
 * It answers also when the broker does not.
 */
export type GetHealth = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type GetHistory = { solution?: string,
/**
 * Only revisions with a lower number.
 */
before?: number,
/**
 * 100 when left out, and at most 1,000.
 */
limit?: number, };

export type GetLayout = { solution?: string, };

export type GetLocal = Record<symbol, never>;

export type GetMonitoring = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * The caller's subscriptions and private rules in a group.
 */
export type GetMyAlerts = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type GetObjectForm = Record<symbol, never>;

export type GetOverview = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * The problems of a design that depend on the group's broker: its version, and the size of its cluster.
 */
export type GetProblems = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type GetRetention = {
/**
 * Counts for this, in place of the one in force.
 */
retention?: Retention,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Asks the group's broker what it runs. With no manifest there, the answer is what was last deployed from here.
 */
export type GetRunning = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Recorded figures up to now. It needs no broker.
 */
export type GetSeries = {
/**
 * From a minute to 90 days.
 */
seconds: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, source: Source,
/**
 * Empty for the broker.
 */
entity: string, metrics: Array<Metric>, };

export type GetStatus = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type GetTransport = { solution?: string, topic: string, };

/**
 * The depth of up to 500 queues over the last two minutes or so, for sparklines.
 */
export type GetTrends = { queues: Array<string>,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type GetVhost = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * A role in one group, in all groups of a solution, or everywhere.
 */
export type Grant = {
/**
 * An id. A request may give its name.
 */
solution: string | null, group: string | null, role: Role, };

export type Group = { name: string, settings: GroupSettings, overrides: Array<Override>, };

export type GroupComparison = { from: Running, to: Running,
/**
 * What `to` has that `from` does not, overrides included.
 */
changes: Array<Change>, };

export type GroupDefaults = Record<symbol, never>;

export type GroupFailed = { filter?: FailedFilter, by: Facet,
/**
 * 100 when left out, and at most 10,000.
 */
limit?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Where a group's broker is and how objects are named on it. There is no field for a secret.
 */
export type GroupSettings = {
/**
 * Stands for the private node, in place of `servers`.
 */
local: boolean, servers: Array<Server>, vhost: string, username: string, password_env: string | null, prefix: string,
/**
 * The solution's id when left out.
 */
instance: string | null, protected: boolean, tls: Tls | null, dead_letter_queue_type: QueueType, dead_letter_quorum_size: number, policy_priority: number, manifest: boolean, };

export type GroupSummary = { name: string, local: boolean, protected: boolean, };

export type GroupValue = { group: string, value: string, };

export type Hazard = { kind: HazardKind,
/**
 * Messages can be lost as things stand.
 */
loses_messages: boolean, element: Element,
/**
 * Other objects that have a part in it, up to 50.
 */
related: Array<Element>, text: string, advice: string, };

export type HazardKind = "missing_dead_letter_exchange" | "dead_letters_go_nowhere" | "dead_letter_cycle" | "missing_alternate_exchange" | "policy_passed_over" | "drops_at_delivery_limit" | "removed_feature";

export type Health = { observed_at: number,
/**
 * Of the whole group.
 */
state: HealthState, offline: Offline | null,
/**
 * The worst 200 of what is wrong now, errors first. Those with `flow` are back-pressure.
 */
findings: Array<HealthEvent>, finding_count: number,
/**
 * Every topic and party of the design, then up to 200 other queues, the worst first.
 */
endpoints: Array<EndpointHealth>, edges: Array<EdgeRate>,
/**
 * Those that leave the group, with a row for each root topic.
 */
links: Array<LinkRow>, };

/**
 * A finding, with the time for which it held.
 */
export type HealthEvent = { started_at: number,
/**
 * Null while it lasts.
 */
ended_at: number | null, kind: FindingKind, level: Severity,
/**
 * It is a stage of back-pressure.
 */
flow: boolean, text: string,
/**
 * What to do about it.
 */
advice: string,
/**
 * Where the pressure comes from.
 */
cause: Cause | null,
/**
 * The queue that it is about. For an alarm, the one with the largest backlog.
 */
queue: string | null, topic: string | null,
/**
 * Whose that queue is.
 */
party: string | null, link: string | null, exchange: string | null, node: string | null,
/**
 * The parties that are held back, or will be.
 */
senders: Array<string>,
/**
 * Until the next stage, at the present pace.
 */
seconds_left: number | null, };

export type HealthEvents = { events: Array<HealthEvent>, };

/**
 * In rising order of concern. `unknown` is also what is not deployed.
 */
export type HealthState = "unknown" | "idle" | "running" | "degraded" | "failed";

export type HeldQueue = { queue: string,
/**
 * A user, a machine and a process.
 */
holder: string,
/**
 * It collects into this database.
 */
is_here: boolean, };

/**
 * Newest first.
 */
export type History = { revisions: Array<RevisionSummary>, more: boolean, };

export type Holder = {
/**
 * A user, a machine and a process.
 */
holder: string,
/**
 * It collects into this database.
 */
is_here: boolean, };

export type Hop = { from: Element, to: Element, kind: LinkKind, reason: string, };

/**
 * Saves a file as a new revision. With a name, it goes to the solution of that name, or a new one.
 *
 * A solution file replaces the whole design, and definitions replace its plain objects. AsyncAPI adds to it.
 */
export type Import = { text: string, name?: string,
/**
 * Which to take, of definitions that have several.
 */
vhost?: string,
/**
 * It names a solution that the file does not.
 */
file_name?: string, };

/**
 * Checks the whole file before it adds anything.
 */
export type ImportFailed = { job?: string, format: ExportFormat, text: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ImportOutcome = { name: string,
/**
 * It would be a new revision of a solution that is there.
 */
exists: boolean, topics: number, parties: number, exchanges: number, queues: number, bindings: number, policies: number, };

export type ImportReport = { left_out: Array<LeftOut>, revision: number,
/**
 * What the last change did.
 */
summary: string, author: string, solution: Solution, diagnostics: Array<Diagnostic>, edges: Array<Edge>, };

export type Imported = { imported: number,
/**
 * The group had them already.
 */
already_stored: number, };

/**
 * Brings the word index up to date, as the window and `serve` do by themselves.
 */
export type IndexFailed = { job?: string, };

export type Indexed = { indexed: number, };

/**
 * The control that edits a property.
 */
export type Input = { "kind": "choice", choices: Array<string>, } | { "kind": "switch" } | { "kind": "number" } | { "kind": "duration" };

export type ItemOutcome = "waiting" | "sent" | "refused" | "unknown" | "skipped";

export type ItemResult = {
/**
 * Of the message.
 */
id: number, outcome: ItemOutcome, error: string | null,
/**
 * The message that it failed again as.
 */
failed_again: number | null, };

export type Journey = { summary: string,
/**
 * Each gets one copy.
 */
queues: Array<string>,
/**
 * A plugin's exchange chooses among these.
 */
possible: Array<string>, hops: Array<Hop>, };

/**
 * Adds or replaces a rule for one group that only the caller sees. Its `notify` is as in a subscription.
 */
export type KeepPrivateRule = { rule: AlertRule,
/**
 * The rule that it replaces. When left out, its name must be new.
 */
was?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Memory lasts until this process ends.
 */
export type KeptIn = "keychain" | "memory";

export type KnownKey = { key: string, label: string, help: string, type: ArgumentType,
/**
 * The usual values, if there are only a few.
 */
choices: Array<string>,
/**
 * The types of queue that have it.
 */
queues: Array<QueueKind>, };

/**
 * Milliseconds.
 */
export type Latency = { median: number, p99: number, };

export type Layout = { positions: { [key in string]: Point }, };

export type Leaf = { operand: Operand, op: Operator, value: Literal | null, };

export type LeftOut = { what: string, why: string, };

export type Line = { values: Array<number | null>, source: Source, metric: Metric, unit: Unit, label: string, help: string, };

export type Link = { name: string, description: string | null,
/**
 * Groups.
 */
from: string, to: string,
/**
 * Patterns, such as `Sensors.#`.
 */
topics: Array<string>,
/**
 * When left out, the paths of the `to` group.
 */
tls: LinkTls | null, };

export type LinkKind = "binding" | "dead_letter" | "alternate";

export type LinkRoute = { link: string, from: string, to: string, pattern: string,
/**
 * Who gets it in the group that the link leads to.
 */
receivers: Array<string>,
/**
 * Another link has already brought it there.
 */
repeats: boolean, };

/**
 * One root topic of a link.
 */
export type LinkRow = { link: string, topic: string,
/**
 * The group that it leads to. Null for a link that the design no longer has.
 */
to: string | null,
/**
 * The name of its queue and of its shovel.
 */
queue: string, state: LinkState,
/**
 * Why it is in that state, in a line.
 */
reason: string,
/**
 * The design no longer has it, so it only forwards what is left.
 */
retired: boolean,
/**
 * With those that are on their way.
 */
waiting: number | null,
/**
 * Messages a second that the other group confirms.
 */
rate: number | null,
/**
 * The server that it is connected to.
 */
server: string | null, };

/**
 * In rising order of concern. `blocked`: by an alarm at the other end. `refused`: the other end turns messages down.
 * `down`: it is not connected. `stopped`: it has no shovel.
 */
export type LinkState = "running" | "unknown" | "not_deployed" | "blocked" | "refused" | "down" | "stopped";

/**
 * Paths of PEM files on the machines of the `from` group's broker, which is the one that connects.
 */
export type LinkTls = { ca: string | null, certificate: string | null, key: string | null, };

export type ListAccess = {
/**
 * Only entries with a lower id.
 */
before?: number,
/**
 * 100 when left out.
 */
limit?: number, };

/**
 * Those that have ended, the last to end first.
 */
export type ListActivations = {
/**
 * 100 when left out.
 */
limit?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * It needs no broker.
 */
export type ListAlerts = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ListArrivals = { party: string,
/**
 * Only those with a higher number.
 */
after?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ListAudit = {
/**
 * Only entries with a lower id.
 */
before?: number,
/**
 * 100 when left out, and at most 10,000.
 */
limit?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * The group's open test clients. One that is not listed for five minutes is closed.
 */
export type ListClients = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Those that have not arrived, then the others, newest first.
 */
export type ListDeliveries = {
/**
 * 100 when left out.
 */
limit?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * The deployments made from this database: to one group, or with none named, to all.
 */
export type ListDeployments = { solution?: string, group?: string,
/**
 * Only those with a lower id.
 */
before?: number,
/**
 * 100 when left out, and at most 1,000.
 */
limit?: number, };

/**
 * Those that last, then the others, newest first.
 */
export type ListEvents = {
/**
 * 100 when left out.
 */
limit?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ListExchanges = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ListFailed = {
/**
 * 100 when left out, and at most 10,000.
 */
limit?: number, offset?: number, oldest_first?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string,
/**
 * Text that starts at a word of the body, the headers, the error, the note, the routing key or a queue's name.
 */
search?: string,
/**
 * Also finds the text within words, by reading every message.
 */
anywhere?: boolean,
/**
 * A JSONPath that must find something in the body, or a test such as `$.total > 100`.
 */
json_path?: string, cause?: string, party?: string,
/**
 * Where it failed.
 */
queue?: string,
/**
 * Where it was collected.
 */
source?: string,
/**
 * The routing key.
 */
topic?: string, message_type?: string, exception_type?: string, reason?: string,
/**
 * Failed at or after this, in Unix milliseconds.
 */
since?: number,
/**
 * Failed before this.
 */
until?: number,
/**
 * Left out, it is all that are neither resolved nor discarded.
 */
status?: FailedStatus,
/**
 * Short for the status `resolved`.
 */
resolved?: boolean,
/**
 * Only possible duplicates.
 */
duplicates?: boolean, };

/**
 * Every metric of every source.
 */
export type ListMetrics = Record<symbol, never>;

/**
 * What a topic or a party becomes on a broker. It connects to none.
 */
export type ListObjects = { solution?: string, group?: string, element: Element, };

/**
 * Every queue of the group's vhost, whoever made it.
 */
export type ListQueues = {
/**
 * The `observed_at` of the answer that the caller has. If that is still the newest, the list is left out.
 */
known?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ListRedirects = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ListResubmits = {
/**
 * Only those with a lower id.
 */
before?: number,
/**
 * 100 when left out.
 */
limit?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ListSearches = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ListSolutions = Record<symbol, never>;

export type ListSources = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Sign-ins and API tokens that have not expired.
 */
export type ListTokens = {
/**
 * When left out, one's own. Another user's are for administrators.
 */
user?: string, };

export type ListUsers = Record<symbol, never>;

export type Literal = { "kind": "text", "value": string } | { "kind": "number", "value": string } | { "kind": "boolean", "value": boolean } | { "kind": "list", "value": Array<Literal> };

export type LocalStatus = { running: boolean, held: boolean, url: string | null, management_url: string | null, };

export type LogLevel = "debug" | "info" | "notice" | "warning" | "error" | "critical";

export type LogLine = { number: number,
/**
 * When it arrived.
 */
at: number, level: LogLevel, node: string | null, text: string, };

export type Mail = { smtp: Smtp,
/**
 * When left out, the user name if that is an address, or else harebell at this machine.
 */
from: string | null, to: Array<string>, html: boolean,
/**
 * Templates, in place of the usual ones.
 */
subject: string | null, body: string | null, };

export type MakePlan = {
/**
 * An earlier revision, to roll back to or to promote. The newest when left out.
 */
revision?: number,
/**
 * Moves the messages of queues that are to be removed to the failed messages, so that those can go.
 */
collect?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Mark = "discarded" | "resolved" | "unresolved";

/**
 * Changes the status of messages without sending them. With ids, the solution and the group may be left out.
 */
export type MarkFailed = { job?: string,
/**
 * The name of a protected group, to discard or resolve.
 */
confirm?: string, selection: Selection, limit?: number, mark: Mark,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Marked = { changed: number,
/**
 * They had that status already, were closed some other way, or are being sent.
 */
unchanged: number,
/**
 * The audit entry, for an undo. Null when no message was chosen.
 */
action: number | null, };

/**
 * A metric of one source.
 */
export type Measure = { source: Source, metric: Metric, unit: Unit, label: string, help: string, };

export type Medium = { "kind": "webhook" } & Webhook | { "kind": "mail" } & Mail;

export type MessageProperty = "topic" | "sender" | "type" | "content_type" | "message_id" | "correlation_id" | "priority" | "app_id";

export type Metric = "ready" | "unacked" | "total" | "consumers" | "utilisation" | "memory" | "bytes" | "growth" | "fill" | "unconsumed" | "retrying" | "dead_letters" | "new_failures" | "incoming_rate" | "delivery_rate" | "ack_rate" | "messages_in" | "messages_out" | "rate_in" | "rate_out" | "offline" | "online" | "memory_used" | "disk" | "file_descriptors" | "sockets" | "connections" | "run_queue" | "memory_alarm" | "disk_alarm" | "publish_rate" | "queues" | "channels" | "blocked" | "unreachable" | "drift";

export type Metrics = { measures: Array<Measure>, };

export type Monitoring = { on: boolean,
/**
 * A window or a server on this data folder is doing it now.
 */
running: boolean, };

export type MyAlerts = {
/**
 * What the caller can be told through: `Desktop`, which is any window where they are signed in, and, if they have
 * an address, the solution's e-mail channels.
 */
channels: Array<string>, email: string | null, subscriptions: Array<AlertSubscription>, private_rules: Array<PrivateRuleView>, };

export type NamedCondition = { name: string, condition: Condition, };

/**
 * The token is not shown again.
 */
export type NewToken = { id: number, user: string, token: Password, expires_at: number | null, };

export type NodeRow = { name: string, running: boolean | null,
/**
 * Where it listens for AMQP.
 */
address: string | null, rabbitmq_version: string | null, erlang_version: string | null,
/**
 * Milliseconds.
 */
uptime: number | null, memory_used: number | null,
/**
 * The watermark.
 */
memory_limit: number | null, memory_alarm: boolean | null, disk_free: number | null, disk_limit: number | null, disk_alarm: boolean | null, descriptors_used: number | null, descriptors_limit: number | null, sockets_used: number | null, sockets_limit: number | null,
/**
 * Of every vhost.
 */
connections: number | null, run_queue: number | null, processors: number | null,
/**
 * The nodes that it cannot reach.
 */
partitions: Array<string>, };

/**
 * What one node carries.
 */
export type NodeShare = { name: string, running: boolean,
/**
 * In RabbitMQ's maintenance mode.
 */
drained: boolean, alarm: boolean,
/**
 * Parties have been told to stay away from it.
 */
leaving: boolean,
/**
 * Those of the group that lead to it.
 */
servers: Array<string>,
/**
 * These five are about the solution's own.
 */
classic_queues: number, replicas: number, leaders: number, manifest: boolean, parties: number,
/**
 * These two are about all else, in any vhost.
 */
other_queues: number, other_connections: number, };

export type NoteFailed = { id: number,
/**
 * Empty removes it.
 */
note: string, };

/**
 * What the forms of plain objects offer. Any other key may be set too.
 */
export type ObjectForm = { exchange_types: Array<string>,
/**
 * Each with its type.
 */
built_in_exchanges: Array<[string, string]>, apply_to: Array<string>, exchange_keys: Array<KnownKey>, queue_keys: Array<KnownKey>, binding_keys: Array<KnownKey>, policy_keys: Array<KnownKey>, };

export type ObjectGraph = {
/**
 * A built-in exchange is left out while nothing uses it.
 */
nodes: Array<ObjectNode>, links: Array<ObjectLink>, policies: Array<PolicyUse>, hazards: Array<Hazard>,
/**
 * Those that the solution marks for deletion themselves, and not through one of their ends.
 */
marked_bindings: Array<TitledBinding>, };

export type ObjectKind = "exchange" | "queue" | "binding" | "policy" | "manifest" | "shovel";

/**
 * All that leads from one card to another in one way.
 */
export type ObjectLink = {
/**
 * Places in `nodes`.
 */
from: number, to: number, kind: LinkKind,
/**
 * The keys or the headers, in short.
 */
label: string, bindings: Array<TitledBinding>, };

export type ObjectNode = { kind: Destination, name: string, standing: Standing,
/**
 * Empty for one that is missing.
 */
type: string, durable: boolean, auto_delete: boolean, internal: boolean, exclusive: boolean, arguments: TypedArguments,
/**
 * The one that applies.
 */
policy: string | null,
/**
 * Its place in a grid whose cells each hold a card and the gap after it. A row may be a half.
 */
column: number, row: number, };

export type ObjectSetting = { key: string, value: string, };

export type Objects = { objects: Array<BrokerObject>, };

export type Offline = { error: ApiError, since: number,
/**
 * When it is tried again.
 */
retry_at: number, };

/**
 * Connects as a party, unless that has been done. It receives nothing until it is asked to.
 */
export type OpenClient = { party: string,
/**
 * The name of a protected group.
 */
confirm?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Opened = { compression: Compression,
/**
 * Null if it cannot be opened, for the reason below.
 */
body: Body | null, problem: string | null, };

export type Operand = { "kind": "header", name: string, } | { "kind": "property", name: MessageProperty, } | { "kind": "json", path: string, } | { "kind": "xpath", path: string, namespaces: { [key in string]: string }, } | { "kind": "body" };

export type Operator = "=" | "!=" | "<" | "<=" | ">" | ">=" | "contains" | "starts_with" | "ends_with" | "matches" | "in" | "exists" | "empty";

export type OperatorChoice = { op: Operator, label: string, takes: Takes, };

/**
 * A topic's transport properties that differ in one group.
 */
export type Override = { topic: string, transport: TransportSettings, };

export type Overview = { observed_at: number, totals: Totals, nodes: Array<NodeRow>,
/**
 * Why the nodes lack their figures, when they do.
 */
nodes_note: string | null,
/**
 * Milliseconds that the reading took, and between readings.
 */
took: number, interval: number, };

/**
 * Reads a condition as a solution file has it inline.
 */
export type ParseCondition = { text: string, };

/**
 * An application.
 */
export type Party = { name: string, description: string | null,
/**
 * The name before a rename.
 */
was: string | null,
/**
 * The groups that the party exists in. None listed means all.
 */
groups: Array<string>, send: Array<Subscription>, receive: Array<Subscription>, };

export type PartyCount = { party: string, count: number, };

export type PartyRoute = { party: string, outcome: RouteOutcome, reason: string,
/**
 * Those under the message's root topic.
 */
subscriptions: Array<SubscriptionRoute>, };

/**
 * It cannot be printed, and is serialised only to cross to or from a service.
 */
export type Password = string;

export type PasswordKept = { kept_in: KeptIn, };

export type PastDeployment = { steps: Array<StepResult>, id: number, group: string, revision: number,
/**
 * What that revision changed.
 */
summary: string, author: string, started_at: number, finished_at: number | null, outcome: DeploymentOutcome, applied: number, planned: number, error: string | null, };

/**
 * One row of the topic tree, with the wildcards that make sense below it.
 */
export type PatternChoice = {
/**
 * The full name, which is a pattern too.
 */
topic: string,
/**
 * 0 for a root topic.
 */
depth: number, one_level: string | null, all_levels: string | null, };

export type Patterns = { patterns: Array<string>, tree: Array<PatternChoice>, };

/**
 * Reads the first messages of a classic queue and leaves them there, marked as redelivered.
 */
export type Peek = { queue: string,
/**
 * 20 when left out, and at most 200.
 */
limit?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Peeked = {
/**
 * In the queue. Large messages end a peek before its limit.
 */
ready: number, messages: Array<PeekedMessage>, };

export type PeekedMessage = { origin_queue: string | null, origin_note: string | null, routing_key: string, framework: string | null, reason: string, exception_type: string | null, error: string | null, attempts: number | null, failed_at: number | null, size: number, preview: string, properties: Array<Field>, headers: Array<Field>, deaths: Array<Death>, stack_trace: string | null, body: Body,
/**
 * Null for a body that is not compressed.
 */
opened: Opened | null,
/**
 * The body in which EasyNetQ wrapped all of the above.
 */
envelope: Body | null,
/**
 * Why the body may not be what was sent.
 */
caveat: string | null, };

/**
 * Pins a chart, moves it, or takes it off.
 */
export type PinChart = { chart: Chart, pinned: boolean,
/**
 * From 0. When left out, the end.
 */
position?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Placeholder = { name: string, help: string, };

export type Plain = { exchanges: Array<PlainExchange>, queues: Array<PlainQueue>, bindings: Array<PlainBinding>, policies: Array<PlainPolicy>, };

/**
 * As an element, its name is its `title`.
 */
export type PlainBinding = { source: string, destination: string, destination_type: Destination, routing_key: string, arguments: TypedArguments, remove: boolean, };

export type PlainExchange = { name: string, description: string | null, type: string, durable: boolean, auto_delete: boolean, internal: boolean, arguments: TypedArguments, remove: boolean, };

export type PlainPolicy = { name: string, pattern: string, apply_to: string, priority: number, definition: TypedArguments, remove: boolean, };

export type PlainQueue = { name: string, description: string | null,
/**
 * The name before a rename.
 */
was: string | null,
/**
 * Null declares it with no `x-queue-type`, as clients that declare it too may require.
 */
type: QueueKind | null, durable: boolean, auto_delete: boolean, arguments: TypedArguments, remove: boolean, };

/**
 * Needs a broker user with the tag `monitoring`.
 */
export type PlanCluster = {
/**
 * The node to move everything off. When left out, the plan evens the load out.
 */
retire?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type PlanView = { solution: string, group: string, revision: number,
/**
 * The group has no broker and nothing to deploy: it always runs the newest revision.
 */
in_memory: boolean, broker_version: string,
/**
 * Null when the user may not list them.
 */
nodes: number | null, protected: boolean,
/**
 * Pass it to `deploy.apply`, which refuses if the plan is then another.
 */
fingerprint: string, steps: Array<Step>, warnings: Array<string>, };

export type Point = { x: number, y: number, };

export type PolicyUse = { policy: PlainPolicy, standing: Standing, is_operators: boolean,
/**
 * How many exchanges and queues it applies to. Null for an operator's.
 */
applies_to: number | null, };

export type Preset = "safe" | "ordered" | "fast";

export type PresetRow = { preset: Preset, label: string, help: string, settings: Array<PresetSetting>,
/**
 * The topic already has every one of the settings.
 */
active: boolean, };

export type PresetSetting = { key: string, label: string, value: string, };

/**
 * Says what the same resubmit would do. It needs no broker.
 */
export type PreviewResubmit = Resubmit;

export type PrivateRuleView = { rule: AlertRule,
/**
 * The `rule` of its alerts: its name, an `@`, and the user's.
 */
full_name: string, scope: string, condition: string,
/**
 * Such as a party that has been renamed since.
 */
problems: Array<string>, };

export type Problem = { id: number, error: string,
/**
 * Its outcome is unknown, or only some of its queues have it.
 */
may_have_arrived: boolean, };

export type Publication = {
/**
 * Empty for the default exchange.
 */
exchange: string, routing_key: string, headers: TypedArguments, };

/**
 * Drops a queue's ready messages for good.
 */
export type Purge = {
/**
 * The name of a protected group.
 */
confirm?: string, queue: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Purged = { purged: number, };

/**
 * `waiting` holds messages for a while, as a retry queue does. `other` is a stream, or a lock of Harebell's.
 */
export type Purpose = "work" | "failures" | "waiting" | "other";

export type QueueDetail = { observed_at: number, queue: QueueRow, facts: QueueFacts,
/**
 * Seconds, at the present pace. Null when it is not heading that way.
 */
drains_in: number | null, fills_in: number | null, };

/**
 * What the reasoning needs, and a grid does not.
 */
export type QueueFacts = { node: string | null, policy: string | null, ready_bytes: number | null, max_length: number | null, max_bytes: number | null,
/**
 * When it is full it refuses new messages, and does not drop old ones.
 */
rejects: boolean,
/**
 * Where its failed messages go.
 */
dead_letter_queues: Array<string>, retry_queue: string | null,
/**
 * Seconds for which it has grown, or has had messages in hand and acknowledged none.
 */
growing_for: number, stalled_for: number, };

export type QueueKind = "classic" | "quorum" | "stream";

/**
 * The place of a queue in a design.
 */
export type QueueOwner = { topic: string, party: string | null, role: QueueRole, };

export type QueueRole = "party" | "retry" | "dead_letters" | "undelivered" | "holding";

export type QueueRow = { name: string, queue_type: string | null, durable: boolean, state: string | null, memory: number | null, ready: number | null, unacked: number | null, total: number | null, consumers: number | null,
/**
 * With the messages that it refuses.
 */
incoming_rate: number | null, delivery_rate: number | null, ack_rate: number | null,
/**
 * Null for a queue that is not this solution's, or is a link's.
 */
owner: QueueOwner | null,
/**
 * The link whose messages wait in it.
 */
link: string | null, purpose: Purpose, health: HealthState,
/**
 * Of the bodies.
 */
bytes: number | null,
/**
 * Percent. Only a classic queue with a consumer has it.
 */
utilisation: number | null,
/**
 * Messages a second by which it grows.
 */
growth: number | null,
/**
 * Percent of the nearer of its bounds. Null without one.
 */
fill: number | null,
/**
 * Null for a queue with no retry queue.
 */
retrying: number | null,
/**
 * Its unresolved failed messages, collected or not. Null where they are known to go nowhere.
 */
dead_lettered: number | null,
/**
 * In the last minute.
 */
new_failures: number | null, };

export type QueueType = "classic" | "quorum";

export type Queues = { queues: Array<QueueRow>, observed_at: number,
/**
 * The caller's list still stands, and this one is empty.
 */
unchanged: boolean,
/**
 * Milliseconds between readings, at present.
 */
interval: number, };

export type Readiness = "safe" | "unsafe" | "unknown";

export type Redirect = { from_queue: string, to_queue: string, };

export type Redirects = { redirects: Array<Redirect>, };

/**
 * Makes the next request read the broker, in place of waiting out a back-off.
 */
export type Refresh = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * With their tokens, subscriptions and private rules. The audit trail keeps the name.
 */
export type RemoveUser = { name: string, };

export type Resident = { vhost: string, name: string, type: string,
/**
 * Harebell touches no other.
 */
ours: boolean, stake: Stake, messages: number | null, };

export type ResidentClient = { name: string, host: string, is_party: boolean, connections: number, };

/**
 * Closes the connections of a party, or of a queue's consumers. What they hold goes back to its queue, and a party
 * connects again by itself.
 */
export type Restart = {
/**
 * The name of a protected group.
 */
confirm?: string, endpoint: Endpoint,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Restarted = { connections: Array<ClosedConnection>, };

/**
 * Saves an earlier revision again as the newest.
 */
export type Restore = { solution?: string, revision?: number, to: number, };

export type Resubmission = {
/**
 * Of the job. Null when no message was chosen.
 */
id: number | null, resubmitted: number,
/**
 * With those of unknown outcome.
 */
not_sent: number, cancelled: boolean,
/**
 * Why it stopped by itself.
 */
stopped: string | null,
/**
 * The first 1,000.
 */
problems: Array<Problem>, warnings: Array<string>, };

/**
 * Sends each message back to the queue where it failed. With ids, the solution and the group may be left out.
 */
export type Resubmit = { job?: string,
/**
 * The name of a protected group, for more than one message or from another group.
 */
confirm?: string, selection: Selection,
/**
 * Only the oldest so many, or the first so many ids.
 */
limit?: number,
/**
 * From a preview. It keeps what has been collected since out of `all`.
 */
last_id?: number,
/**
 * Short for `to_queues` with one name.
 */
to_queue?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string,
/**
 * Each message goes to every one of these, in place of the queue where it failed.
 */
to_queues?: Array<string>,
/**
 * Each goes to the exchange that it was first sent to, and so to every receiver of its topic.
 */
to_topic?: boolean,
/**
 * They go to the broker of this other group of the solution.
 */
to_group?: string,
/**
 * Messages a second.
 */
rate?: number,
/**
 * Stops once this many have failed again. It then starts slowly, to see that in time.
 */
stop_after?: number, };

export type ResubmitDestination = { count: number,
/**
 * It has either queues, an exchange or a problem.
 */
queues: Array<string>, exchange: string | null, problem: string | null,
/**
 * Queues to choose from, for a problem.
 */
candidates: Array<string>,
/**
 * The messages do not name the queue: Harebell inferred it.
 */
is_inferred: boolean, redirected_from: string | null, };

export type ResubmitJob = { id: number, author: string, started_at: number, finished_at: number | null, state: ResubmitState, stop_reason: string | null, options: ResubmitOptions, total: number,
/**
 * The next four count the messages by outcome, and the rest are waiting.
 */
sent: number, refused: number, unknown: number, skipped: number,
/**
 * As far as they have been collected again.
 */
failed_again: number, };

export type ResubmitOptions = {
/**
 * Each message goes to every one of these, in place of the queue where it failed.
 */
to_queues?: Array<string>,
/**
 * Each goes to the exchange that it was first sent to, and so to every receiver of its topic.
 */
to_topic?: boolean,
/**
 * They go to the broker of this other group of the solution.
 */
to_group?: string,
/**
 * Messages a second.
 */
rate?: number,
/**
 * Stops once this many have failed again. It then starts slowly, to see that in time.
 */
stop_after?: number, };

export type ResubmitPreview = { total: number,
/**
 * These three count within the total.
 */
edited: number, possible_duplicates: number, unknown: number,
/**
 * The largest first, and at most 100.
 */
destinations: Array<ResubmitDestination>,
/**
 * The highest that was counted.
 */
last_id: number | null,
/**
 * The group whose name must be typed.
 */
confirm: string | null, };

export type ResubmitResults = {
/**
 * In the order of sending.
 */
results: Array<ItemResult>, id: number, author: string, started_at: number, finished_at: number | null, state: ResubmitState, stop_reason: string | null, options: ResubmitOptions, total: number,
/**
 * The next four count the messages by outcome, and the rest are waiting.
 */
sent: number, refused: number, unknown: number, skipped: number,
/**
 * As far as they have been collected again.
 */
failed_again: number, };

/**
 * All but `Running` and `Done` can be resumed.
 */
export type ResubmitState = "running" | "done" | "cancelled" | "stopped" | "interrupted";

export type Resubmits = {
/**
 * Newest first.
 */
jobs: Array<ResubmitJob>, };

/**
 * Sends what a cancelled, stopped or interrupted job has not reached.
 */
export type ResumeResubmit = { id: number, job?: string, confirm?: string, };

/**
 * Days after which messages are removed. Null keeps them for good.
 */
export type Retention = { resolved_days: number | null, discarded_days: number | null,
/**
 * Counted from when they were collected.
 */
unresolved_days: number | null, };

export type RetentionView = { retention: Retention,
/**
 * What the next tidying removes.
 */
due: Expired, };

export type Retirement = { node: string, readiness: Readiness,
/**
 * Why it is not safe to stop, or may not be.
 */
concerns: Array<string>,
/**
 * What stopping it does all the same.
 */
cautions: Array<string>,
/**
 * The gravest first.
 */
queues: Array<Resident>, clients: Array<ResidentClient>,
/**
 * Once it is safe, these stop it and take it out of the cluster. While that is unknown, they show what is unseen.
 */
commands: Array<string>, };

/**
 * Tries a notification that has not arrived again now, or with `dismiss`, stops trying.
 */
export type RetryDelivery = { id: number, dismiss?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type RevisionSummary = { number: number, saved_at: number, author: string, summary: string, };

export type RevokeToken = { id: number, };

/**
 * A disruptive step changes who gets messages, or holds them up. A destructive one takes messages out of a queue
 * for good, into the failed messages.
 */
export type Risk = "safe" | "disruptive" | "destructive";

/**
 * Every role includes `viewer`, and `administrator` includes all. `reader` is the right to read message bodies.
 */
export type Role = "viewer" | "operator" | "reader" | "designer" | "deployer" | "administrator";

/**
 * `passes`: gets it, or may send it. `filtered`: a condition says no. `fails`: a condition cannot be decided.
 * `absent`: not in the group. `not_sent`: the sender was refused.
 */
export type RouteOutcome = "passes" | "fails" | "filtered" | "unsubscribed" | "absent" | "not_sent";

export type Routing = { receivers: Array<string>, summary: string, warning: string | null, sender: PartyRoute | null,
/**
 * Receivers first.
 */
parties: Array<PartyRoute>,
/**
 * Those that carry it on from the group, the nearest first. Without a group, all that would carry it.
 */
links: Array<LinkRoute>, };

/**
 * A sample with the parties that must get it, and no others.
 */
export type RoutingTest = { name: string,
/**
 * With none, every party counts.
 */
group: string | null, sample: Sample, receivers: Array<string>, };

export type RuleTrial = {
/**
 * With the threshold read: this is what to save.
 */
rule: AlertRule,
/**
 * Each has the `key` of its field.
 */
diagnostics: Array<Diagnostic>, scope: string, condition: string,
/**
 * Null when the broker cannot be read.
 */
coverage: Coverage | null, };

export type RuleView = { rule: AlertRule,
/**
 * Such as `any queue of Billing`, and `Ready above 1000 for 2m`.
 */
scope: string, condition: string,
/**
 * It is switched on, and holds in this group.
 */
applies: boolean, firing: number, };

export type RunTests = { solution?: string, };

export type Running = { group: string,
/**
 * Null when nothing is known to be deployed.
 */
deployed_at: number | null, author: string | null,
/**
 * The revision of this database that the group runs. Null also when it was deployed from elsewhere, and none matches.
 */
revision: number | null,
/**
 * Deploying the newest revision would not change the design that it runs.
 */
is_newest: boolean, };

export type Sample = {
/**
 * A full name, such as `Orders.Created`.
 */
topic: string,
/**
 * A party, whose rights and conditions then apply. Null stands for any AMQP client.
 */
sender: string | null, headers: { [key in string]: string }, properties: { [key in string]: string }, body: string, };

export type SaveSearch = { name: string,
/**
 * Null removes it.
 */
filter: FailedFilter | null,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type SavedSearch = { name: string, filter: FailedFilter, };

export type Searches = { searches: Array<SavedSearch>, };

export type SecretState = { variable: string,
/**
 * The variable is set, or a value has been given with `channel.secret`.
 */
known: boolean, };

export type Section = "general" | "publish" | "receive" | "limits";

export type Security = "starttls" | "tls" | "none";

/**
 * `all` leaves out messages of unknown outcome, unless its filter has that status.
 */
export type Selection = { "ids": Array<number> } | { "all": FailedFilter };

/**
 * Sends one message, or many alike, through the party's test client if that is open. It stops at the first error.
 */
export type SendMessages = { job?: string, party: string, topic: string, headers: { [key in string]: string },
/**
 * As in a routing sample.
 */
properties: { [key in string]: string }, body?: Body,
/**
 * In place of a body: this many bytes of filler.
 */
size?: number,
/**
 * 1 when left out.
 */
count?: number,
/**
 * At most this many a second.
 */
rate?: number,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Sent = { sent: number,
/**
 * Tried, and refused, unanswered or never sent.
 */
undelivered: number,
/**
 * Those of them that have a copy in the Undelivered queue.
 */
kept: number, seconds: number, cancelled: boolean,
/**
 * The first.
 */
error: ApiError | null, warnings: Array<string>, };

/**
 * Value `n` is the mean from `start + n * step`, in Unix milliseconds. There are at most 1,500, and null is a gap.
 */
export type Series = { start: number, step: number, lines: Array<Line>, };

export type Server = { host: string, port: number, management_port: number, };

/**
 * While a source is on, the window and `serve` collect its messages as they come.
 */
export type SetCollecting = {
/**
 * Left out, on is for all of the solution's own queues, and off is for every source.
 */
queue?: string, on: boolean,
/**
 * With off, also takes a picked queue off the list.
 */
forget?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type SetLayout = { solution?: string,
/**
 * Null forgets a position.
 */
positions: { [key in string]: Point | null },
/**
 * Forgets every position that is not listed.
 */
replace?: boolean, };

/**
 * Whether the group is read, recorded and alerted on with nobody looking. With no `on`, it only says.
 */
export type SetMonitoring = { on?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Tries a password on the group's broker, and keeps it if it works.
 */
export type SetPassword = { password: Password,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * What a test client receives is gone from the party's queue, as with any receiver.
 */
export type SetReceiving = { party: string, on: boolean, behaviour: Behaviour,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * What failed in one queue is from now on resubmitted to another.
 */
export type SetRedirect = { from_queue: string,
/**
 * Null removes it.
 */
to_queue: string | null,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type SetRetention = { confirm?: string, retention: Retention,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Keeps a value in the keychain, for when the variable is not set. It holds only for this channel's destination.
 */
export type SetSecret = { solution?: string, channel: Channel, variable: string, value: Password, };

export type Severity = "error" | "warning";

export type ShowDeployment = { solution?: string, id: number, };

export type ShowEndpoint = { endpoint: Endpoint,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ShowFailed = { id: number, };

export type ShowQueue = { queue: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type ShowResubmit = { id: number,
/**
 * Only the messages with this.
 */
outcome?: ItemOutcome,
/**
 * 100 when left out, and at most 10,000.
 */
limit?: number, offset?: number, };

/**
 * The one command that needs no token.
 */
export type SignIn = { name: string, password: Password, };

/**
 * Revokes the token of this request.
 */
export type SignOut = Record<symbol, never>;

export type Simulate = { solution?: string,
/**
 * With none, every party counts.
 */
group?: string, sample: Sample, };

export type Smtp = { host: string,
/**
 * When left out: 587 for starttls, 465 for tls, 25 for none.
 */
port: number | null,
/**
 * When left out: tls on port 465, none on loopback, or else starttls.
 */
security: Security | null, username: string | null, password_env: string | null,
/**
 * A PEM file with the authority that signed the server's certificate, if the system does not trust it.
 */
ca: string | null, };

export type Snooze = { rule: string,
/**
 * Null for every entity.
 */
entity: string | null, until: number, author: string, };

/**
 * Holds back a rule's notifications. What starts meanwhile and still fires at the end is notified then.
 */
export type SnoozeAlert = { rule: string,
/**
 * When left out, every entity.
 */
entity?: string,
/**
 * Such as `1h`, up to 30 days. When left out, the snooze ends.
 */
duration?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Snoozes = { snoozes: Array<Snooze>, };

/**
 * A design as its author wrote it. It may be invalid: [`crate::validate::validate`] says how.
 */
export type Solution = {
/**
 * Marks the solution's objects on a broker, so it stays when the solution is renamed.
 */
id: string, name: string, description: string | null, topics: Array<Topic>, conditions: Array<NamedCondition>, parties: Array<Party>, groups: Array<Group>, links: Array<Link>, tests: Array<RoutingTest>, channels: Array<Channel>, alerts: Array<AlertRule>, plain: Plain, };

export type SolutionFile = { name: string, text: string, };

export type SolutionRoles = { id: string, name: string,
/**
 * For the whole solution.
 */
roles: Array<Role>, groups: { [key in string]: Array<Role> }, };

export type SolutionSummary = { id: string, name: string, revision: number, saved_at: number, groups: Array<GroupSummary>, demo: boolean, };

export type Solutions = { solutions: Array<SolutionSummary>, deleted: Array<DeletedSolution>, };

/**
 * `broker` is the group's vhost as a whole.
 */
export type Source = "queue" | "exchange" | "node" | "broker";

export type SourceKind = "own" | "picked" | "suggested";

export type SourceRow = { queue: string, kind: SourceKind,
/**
 * Why it looks like a queue of failures.
 */
why: string | null, owner: QueueOwner | null,
/**
 * Null for a picked queue that is gone.
 */
queue_type: string | null, messages: number | null,
/**
 * Other than a collector. Collecting would take messages from them.
 */
consumers: number | null, collecting: boolean,
/**
 * Who collects it now.
 */
holder: Holder | null,
/**
 * Why this process cannot.
 */
error: ApiError | null, };

export type Sources = { sources: Array<SourceRow>, };

/**
 * What a queue loses with the node: all of itself, its majority, one replica, or what its connection would take.
 */
export type Stake = "only_copy" | "majority" | "replica" | "exclusive";

/**
 * `listed` is a plain object of the solution, `designed` follows from the topics of this or another, and `missing` is
 * named as a dead-letter or alternate exchange but does not exist.
 */
export type Standing = "listed" | "unlisted" | "designed" | "built_in" | "missing";

/**
 * Saves the demo shop unless it is there, deploys it to the private node, and starts its traffic.
 */
export type StartDemo = { job?: string, };

/**
 * Starts the private node, and holds it open after this process ends.
 */
export type StartLocal = Record<symbol, never>;

/**
 * Deployments are stored with their steps, so a new field needs a default.
 */
export type Step = { action: Action, kind: ObjectKind, name: string,
/**
 * The queue whose messages a move takes.
 */
from: string | null, topic: string | null, party: string | null, link: string | null, reason: string, risk: Risk,
/**
 * Why the step will not be applied.
 */
blocked: string | null, differences: Array<Difference>,
/**
 * In the queues that it affects. Null where there are none, or the broker has not said.
 */
messages: number | null, consumers: Array<string>,
/**
 * It undoes a change that someone made on the broker.
 */
drift: boolean,
/**
 * It is blocked only by messages, which a plan with `collect` would move to the failed messages.
 */
can_collect: boolean,
/**
 * It is about a plain object.
 */
plain: boolean, };

export type StepOutcome = "applied" | "blocked" | "failed" | "skipped";

export type StepResult = { outcome: StepOutcome, error: string | null, action: Action, kind: ObjectKind, name: string,
/**
 * The queue whose messages a move takes.
 */
from: string | null, topic: string | null, party: string | null, link: string | null, reason: string, risk: Risk,
/**
 * Why the step will not be applied.
 */
blocked: string | null, differences: Array<Difference>,
/**
 * In the queues that it affects. Null where there are none, or the broker has not said.
 */
messages: number | null, consumers: Array<string>,
/**
 * It undoes a change that someone made on the broker.
 */
drift: boolean,
/**
 * It is blocked only by messages, which a plan with `collect` would move to the failed messages.
 */
can_collect: boolean,
/**
 * It is about a plain object.
 */
plain: boolean, };

/**
 * Ends the hold. The node runs on while anyone uses it.
 */
export type StopLocal = Record<symbol, never>;

/**
 * Has the caller told when a rule of the solution fires and recovers in a group.
 */
export type Subscribe = { rule: string,
/**
 * None ends the subscription.
 */
channels: Array<string>,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type Subscription = {
/**
 * A pattern, such as `Orders.*.Created`.
 */
topic: string, when: When | null, };

export type SubscriptionRoute = { index: number, pattern: string, matches: boolean,
/**
 * Its name, or its text if it has none.
 */
condition: string | null,
/**
 * Empty unless the pattern matches.
 */
rows: Array<ConditionRow>, };

export type SuggestPatterns = { solution?: string, };

export type Summarise = {
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * The first request starts listening, and ten minutes without one end it. The broker keeps no past lines for us.
 */
export type TailLog = {
/**
 * Only lines with a higher number.
 */
after?: number,
/**
 * Only lines that hold this, in any case.
 */
search?: string,
/**
 * Only lines of this level or worse.
 */
level?: LogLevel,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * The value that an operator needs. `ordered` is a number or text.
 */
export type Takes = "nothing" | "any" | "ordered" | "text" | "list";

export type Tally = { name: string, count: number,
/**
 * Milliseconds for which they fired, together.
 */
lasted: number, bars: Array<number>, };

/**
 * Sends a test notification now, once. A failure is the command's error.
 */
export type TestChannel = {
/**
 * It need not be saved. When left out, the desktop.
 */
channel?: Channel,
/**
 * By variable: values for this one attempt, which are not kept.
 */
secrets?: { [key in string]: Password },
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Tries settings, saved or not, and keeps nothing. Without a password it uses the one that they lead to.
 */
export type TestConnection = { solution?: string, settings: GroupSettings, password?: Password, };

export type TestResult = { name: string, passed: boolean,
/**
 * Who gets the sample now. Null when the test cannot run.
 */
receivers: Array<string> | null, problem: string | null, };

export type TestResults = { tests: Array<TestResult>, };

/**
 * Removes for good what is past its retention, as the window and `serve` do every hour.
 */
export type Tidy = { job?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Bar `n` counts what failed from `start + n * step`, in Unix milliseconds.
 */
export type Timeline = { start: number, step: number, counts: Array<number>, };

export type TitledBinding = {
/**
 * Its name as an element.
 */
title: string, binding: PlainBinding, };

/**
 * Paths of certificate files, for AMQP and the management API alike.
 */
export type Tls = { ca: string | null, certificate: string | null, key: string | null, passphrase_env: string | null, min_version: TlsVersion | null, };

export type TlsVersion = "1.2" | "1.3";

export type Token = { id: number, user: string, kind: TokenKind,
/**
 * For a sign-in, the address that it came from.
 */
name: string, created_at: number, expires_at: number | null,
/**
 * To the minute.
 */
used_at: number | null, };

export type TokenKind = "sign_in" | "api";

export type Tokens = { tokens: Array<Token>, };

export type Topic = { name: string, description: string | null,
/**
 * The name before a rename.
 */
was: string | null,
/**
 * Paths below this topic, such as `EU.Created`.
 */
subtopics: Array<string>, transport: TransportSettings, };

/**
 * Of the vhost. A queue that the broker has yet to measure is left out, and with none measured a sum is null.
 */
export type Totals = {
/**
 * Without streams, like the next.
 */
ready: number | null, unacked: number | null, incoming_rate: number | null, delivery_rate: number | null, publish_rate: number | null, queues: number, consumers: number | null, connections: number | null, channels: number | null, blocked: number | null, };

/**
 * Says which queues would get a message. Nothing is sent.
 */
export type Trace = { message: Publication,
/**
 * Goes by the broker's objects, in place of the solution's.
 */
live?: boolean,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

/**
 * Starts or pauses the demo's traffic in this process. Without `on`, it only asks.
 */
export type Traffic = { on?: boolean, };

export type TrafficState = { running: boolean, };

export type TransportForm = { rows: Array<TransportRow>, presets: Array<PresetRow>, };

export type TransportRow = { key: string, label: string, section: Section, help: string, input: Input,
/**
 * Null stands for no limit.
 */
default: string | null, value: string | null,
/**
 * False when the property makes no difference in any group.
 */
applies: boolean, overrides: Array<GroupValue>, };

/**
 * The properties that someone has set.
 */
export type TransportSettings = { [key in string]: string };

export type Trends = {
/**
 * In the order asked, each with up to 32 points, oldest first. Null is a gap.
 */
depths: Array<Array<number | null>>, };

/**
 * Takes any draft. Without a sample it finds only the rows that are invalid.
 */
export type TryCondition = { condition: Condition, sample?: Sample, };

/**
 * Checks a rule that need not be saved, and says what it would do with the present figures.
 */
export type TryRule = { rule: AlertRule,
/**
 * A threshold as typed, such as `2 GiB`. It takes the place of the rule's `below` if that is set, or else of `above`.
 */
threshold?: string,
/**
 * A name or an id.
 */
solution?: string, group?: string, };

export type TypedArguments = Array<ArgumentRow>;

export type UndeleteSolution = { solution: string, };

/**
 * Takes back a mark, for those messages that nothing has happened to since.
 */
export type UndoMark = { action: number, job?: string, };

/**
 * A rate is messages a second. A flag is 1 while it holds and 0 otherwise, and takes no threshold.
 */
export type Unit = "count" | "rate" | "bytes" | "percent" | "flag";

export type User = { name: string, email: string | null, disabled: boolean,
/**
 * Without one, the user has only API tokens.
 */
has_password: boolean, grants: Array<Grant>, created_at: number, };

export type Users = { users: Array<User>, };

export type Verdict = "holds" | "fails" | "unreadable" | "invalid";

export type VhostChoice = { name: string, objects: number, };

export type VhostOffer = { vhost: string,
/**
 * It is missing, and the group's user is an administrator.
 */
may_create: boolean, };

export type Webhook = {
/**
 * This, or the variable that holds it where the address is a secret.
 */
url: string | null, url_env: string | null,
/**
 * Holds the whole value of an Authorization header.
 */
authorization_env: string | null,
/**
 * Holds what `{{secret}}` stands for in the body, for a service that takes its key there.
 */
secret_env: string | null, format: WebhookFormat,
/**
 * A template in place of the format's own body.
 */
body: string | null, };

/**
 * `form` is URL-encoded, as SMS gateways take it.
 */
export type WebhookFormat = "json" | "slack" | "teams" | "form";

/**
 * The condition on a subscription.
 */
export type When = { "kind": "named", name: string, } | { "kind": "inline", condition: Condition, };
