// Output 1 answers the request. Outputs 2 to 5 give the four numbers in
// msg.payload, each with all of them in msg.daten and the kind in msg.art.
// Output 6 says whether they are stale: true or false in msg.payload, since when
// in msg.seit, and the numbers in msg.daten. It speaks for repeats too.
function answer(status, text) {
    return { req: msg.req, res: msg.res, statusCode: status, payload: text };
}
function reject(status, text) {
    node.status({ fill: "red", shape: "ring", text: text });
    return [answer(status, text)];
}

const secret = String(env.get("DMS_GEHEIMNIS") || "").trim();
if (!secret) {
    return reject(401, "DMS_GEHEIMNIS is not set in this flow's properties");
}

// From Node-RED 4.1 on the body comes raw. Before, it comes parsed, and
// Zählwerk spells it so that JSON.stringify gives the same bytes.
const body = Buffer.isBuffer(msg.payload) ? msg.payload : Buffer.from(JSON.stringify(msg.payload) || "");
const time = String(msg.req.headers["x-dms-zeit"] || "");
const given = Buffer.from(String(msg.req.headers["x-dms-signatur"] || ""));
const wanted = Buffer.from("v1=" + crypto.createHmac("sha256", secret).update(time + ".").update(body).digest("hex"));
if (given.length !== wanted.length || !crypto.timingSafeEqual(given, wanted)) {
    return reject(401, "the signature does not match");
}
if (!(Math.abs(Date.now() / 1000 - Number(time)) <= 300)) {
    return reject(401, "the time is more than 5 minutes off");
}

let message;
try {
    message = JSON.parse(body.toString());
} catch (error) {
    return reject(400, "the body is not JSON");
}
if (!message || !message.daten) {
    return reject(400, "the body is no counter message");
}

const seen = context.get("seen") || [];
const repeat = seen.includes(message.id);
if (!repeat) {
    context.set("seen", seen.concat(message.id).slice(-200));
    context.set("daten", message.daten);
}
const daten = context.get("daten");
const staleSince = Number(msg.req.headers["x-dms-veraltet"]);
const stale = staleSince > 0;

const names = ["neuePost", "zuErledigen", "anstehend", "ueberfaellig"];
node.status({ fill: stale ? "yellow" : "green", shape: "dot", text: names.map((name) => daten[name]).join(" · ") });
return [
    answer(200, repeat ? "repeat" : "ok"),
    ...names.map((name) => (repeat ? null : { topic: name, payload: daten[name], daten: daten, art: message.art })),
    { topic: "veraltet", payload: stale, seit: stale ? new Date(staleSince * 1000).toJSON() : null, daten: daten },
];
