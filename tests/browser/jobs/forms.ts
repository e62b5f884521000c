export const FORM = `<form method=post action=/save>
  <label>Name * <input name=name value=Old required></label><label>Password <input name=password type=password></label>
  <label>Country <select name=country onchange="setTimeout(() => city.append(new Option('Porto')), 100)"><option>Spain<option value=pt>Portugal</select></label>
  <label>City <select id=city name=city><option>None</select></label><label>Age <input name=age type=number></label>
  <label>Due <input name=due type=date></label><label>Notes <textarea name=notes></textarea></label>
  <label><input name=news type=checkbox checked> Newsletter</label>
  <fieldset><legend>Plan</legend><label><input type=radio name=plan value=f checked> Free</label><label><input type=radio name=plan value=p> Pro</label></fieldset>
  <fieldset><legend>Tags</legend>${["a", "b", "c"].map((tag) => `<label><input type=checkbox name=tag value=${tag} checked> ${tag}</label>`).join("")}</fieldset>
  <button>Save</button><button name=more value=1>Save and add another</button></form>`;

export const VALUES = { name: "Zoë", Password: "hush", Country: "Portugal", City: "Porto", Age: 41, Due: "2031-02-28", Notes: "a\nb", Newsletter: "No", Plan: "Pro", Tags: ["a", "c"] };
export const POSTED = "name=Zo%C3%AB&password=hush&country=pt&city=Porto&age=41&due=2031-02-28&notes=a%0D%0Ab&plan=p&tag=a&tag=c";

/** Gives the list of the bodies that are sent to a path. */
export function bodiesAt(site, path, answer = "<!doctype html><h1>Saved</h1>") {
  const bodies = [];
  site.route(path, async (request, response) => {
    bodies.push(Buffer.concat(await request.toArray()).toString("latin1"));
    response.writeHead(200, { "content-type": "text/html" }).end(answer);
  });
  return bodies;
}
