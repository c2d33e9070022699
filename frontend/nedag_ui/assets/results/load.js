/* nedag.results: a promise of page.mjs, through which Dash's callbacks reach the Results step. */

nedag.results = import("/assets/results/page.mjs");
