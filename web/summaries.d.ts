/** One sentence for each scheme name, which build.js fills in. */
declare const SUMMARIES: Record<string, string>;
