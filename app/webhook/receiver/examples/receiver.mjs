// DMS_GEHEIMNIS=whsec_… HOST=0.0.0.0 PORT=8099 node receiver.mjs
import { createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";

const { DMS_GEHEIMNIS: secret, HOST = "127.0.0.1", PORT = "8099" } = process.env;
if (!secret) throw new Error("DMS_GEHEIMNIS is not set");

/** @type {(body: Buffer, time?: string, signature?: string) => boolean} */
function verify(body, time = "", signature = "") {
  const mac = createHmac("sha256", secret).update(`${time}.`).update(body);
  const wanted = Buffer.from(`v1=${mac.digest("hex")}`);
  const given = Buffer.from(signature);
  return given.length === wanted.length && timingSafeEqual(given, wanted)
    && Math.abs(Date.now() / 1000 - Number(time)) <= 300;
}

let lastId = "";
createServer((request, response) => {
  let body = Buffer.alloc(0);
  request.on("data", (chunk) => (body = Buffer.concat([body, chunk]).subarray(0, 4096)));
  request.on("end", () => {
    if (!verify(body, request.headers["x-dms-zeit"], request.headers["x-dms-signatur"])) {
      return response.writeHead(401).end();
    }
    const message = JSON.parse(body.toString());
    if (message.id !== lastId) console.log("neuePost", message.daten.neuePost);
    lastId = message.id;
    response.writeHead(204).end();
  });
}).listen(Number(PORT), HOST);
