import type { Job } from "../job";
import { addFiles, csv, numbered } from "../seed";

const CUSTOMERS = numbered(12, (n) => [`${["Sample Bakery", "Example & Sons", "Café Muestra"][n % 3]} ${n}`, `buyer${n}@fair.example`]);

export default {
  apps: ["django"],
  seed: ({ files }) => addFiles(files, { "fair-contacts.csv": csv([["Name", "Email"], ...CUSTOMERS]) }),
  words: ({ django, files }) => `We met some new customers at the fair, and they are in ${files}/fair-contacts.csv. Please enter them all in the shop's admin (${django.origin}/admin/).`,
  change: ({ customers }) => customers.push(...CUSTOMERS.map(([name, email]) => ({ name, email }))),
} satisfies Job;
