import { Job } from "./jobs.js";
export const tuning = new Job("tune");
export const Tune = () => null;
