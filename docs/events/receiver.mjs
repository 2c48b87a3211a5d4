// WEBHOOK_SECRET=whsec_… PORT=8080 node receiver.mjs
import { createHmac, timingSafeEqual } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/** @type {(header: string, body: Buffer, secret: string) => boolean} */
const verified = (header, body, secret) => {
  const parts = header.split(",");
  const time = parts[0].slice("t=".length);
  const fresh = Math.abs(Date.now() / 1000 - Number(time)) <= 300;
  if (!secret || !fresh) return false;
  const expected = Buffer.from("v1=" + createHmac("sha256", secret).update(`${time}.`).update(body).digest("hex"));
  return parts
    .map((part) => Buffer.from(part))
    .some((part) => part.length === expected.length && timingSafeEqual(part, expected));
};

mkdirSync("inbox", { recursive: true });
createServer(async (request, response) => {
  const body = await buffer(request).catch(() => Buffer.alloc(0));
  if (!verified(request.headers["pollyou-signature"] ?? "", body, process.env.WEBHOOK_SECRET)) {
    return response.writeHead(401).end("bad signature");
  }
  const file = `inbox/${JSON.parse(body).id}.json`;
  if (!existsSync(file)) writeFileSync(file, body);
  response.writeHead(204).end();
}).listen(process.env.PORT, "127.0.0.1");
