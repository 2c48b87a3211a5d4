// Reads a push as its service and its browser would, with libraries that know nothing of Zählwerk.
import { createECDH, createPublicKey } from "node:crypto";
import ece from "http_ece";
import { jwtVerify } from "jose";

const { body, authorization, audience, privateKey, auth } = JSON.parse(process.argv[2]);
const [, token, sender] = authorization.match(/^vapid t=([\w.-]+), k=([\w-]+)$/);

const point = Buffer.from(sender, "base64url");
const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
const { payload } = await jwtVerify(token, key, { audience, algorithms: ["ES256"], requiredClaims: ["exp", "sub"] });
if (payload.exp > Date.now() / 1000 + 24 * 60 * 60) throw new Error("the token lasts longer than a day");

const browser = createECDH("prime256v1");
browser.setPrivateKey(Buffer.from(privateKey, "base64"));
const message = ece.decrypt(Buffer.from(body, "base64"), { version: "aes128gcm", privateKey: browser, authSecret: auth });
console.log(JSON.stringify({ sender, contact: payload.sub, message: message.toString() }));
