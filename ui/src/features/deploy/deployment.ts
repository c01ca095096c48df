import { deploymentSlot, type PlanChoice, refreshBroker } from "../../api/broker";
import { call, type Target } from "../../api/client";
import type { Deployment, PlanView } from "../../api/generated";
import { type Job, useJob } from "../../api/jobs";
import { refresh } from "../../api/readings";
import { arrange } from "./desk";
import { NO_FILTER } from "./steps/filter";

export type Deploying = Job<Deployment> & {
  apply: (plan: PlanView, choice: PlanChoice, confirm: string | undefined) => Promise<void>;
};

export function useDeployment(target: Target): Deploying {
  const job = useJob<Deployment>(deploymentSlot(target));
  return {
    ...job,
    async apply(plan, choice, confirm) {
      arrange(target, { approved: plan, filter: NO_FILTER });
      await job.start(`Deploying to ${target.group}`, (id) =>
        call("deploy.apply", { ...target, ...choice, job: id, fingerprint: plan.fingerprint, confirm })
          // Until the next plan is there, the old one could be taken for it.
          .finally(() => Promise.all([refreshBroker(), refresh("deploy.history", "deploy.show")])),
      );
    },
  };
}
