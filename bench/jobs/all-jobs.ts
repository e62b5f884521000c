// Every whole job, by application. A job's `logIn` comes before its `run`, in a browser that is not yet logged in.

import { ADMIN_JOBS } from "./admin-jobs";
import { SITE_JOBS } from "./site-jobs";
import { WORKBENCH_JOBS } from "./workbench-jobs";

export const JOBS = { ...ADMIN_JOBS, ...WORKBENCH_JOBS, ...SITE_JOBS };
