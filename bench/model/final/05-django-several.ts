import type { Job } from "../job";
import { insert } from "../seed";

export default {
  apps: ["django"],
  seed({ django }) {
    insert(django, "shop_customer", [{ name: "Example Dairy", email: "dairy@example.org" }, { name: "Example Brewery", email: "brewery@example.org" }]);
  },
  words: ({ django }) => `Two orders came in by phone. Please enter them in the shop's admin (${django.origin}/admin/). Example Dairy wants 3 of Pump 12 and 1 of Pump 45, due 9 June 2031,`
    + " not yet paid. Example Brewery wants 6 of Pump 8, due 16 June 2031, and has already paid.",
  change({ orders }) {
    orders.push({ customer: "Example Dairy", due: "2031-06-09", status: "open", lines: "P-12*3,P-45*1" });
    orders.push({ customer: "Example Brewery", due: "2031-06-16", status: "paid", lines: "P-8*6" });
  },
} satisfies Job;
