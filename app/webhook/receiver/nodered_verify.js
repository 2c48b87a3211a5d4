// Output 1 answers the request. Outputs 2 to 5 give the four numbers in
// msg.payload, each with all of them in msg.daten and the kind in msg.art.
function answer(status, text) {
    return { req: msg.req, res: msg.res, statusCode: status, payload: text };
}
function reject(status, text) {
    node.status({ fill: "red", shape: "ring", text: text });
    return [answer(status, text), null, null, null, null];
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
if (seen.includes(message.id)) {
    return [answer(200, "repeat"), null, null, null, null];
}
context.set("seen", seen.concat(message.id).slice(-200));

const names = ["neuePost", "zuErledigen", "anstehend", "ueberfaellig"];
node.status({ fill: "green", shape: "dot", text: names.map((name) => message.daten[name]).join(" · ") });
return [answer(200, "ok")].concat(names.map((name) => (
    { topic: name, payload: message.daten[name], daten: message.daten, art: message.art }
)));
