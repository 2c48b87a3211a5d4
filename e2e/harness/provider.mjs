// A real OpenID Connect provider that takes any name and password.
// Its arguments are its own address and its one client's redirect address.
import Provider from "oidc-provider";

const [issuer, redirect] = process.argv.slice(2);
const provider = new Provider(issuer, {
  clients: [{ client_id: "zaehlwerk", client_secret: "a secret+with/signs", redirect_uris: [redirect] }],
  pkce: { required: () => true },
  claims: { profile: ["preferred_username"], email: ["email"] },
  findAccount: (_, id) => ({
    accountId: id,
    claims: () => ({ sub: id, preferred_username: id, email: `${id}@example.org` }),
  }),
});

// The built-in pages would load a font from the internet.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/g, "");
});

const { hostname, port } = new URL(issuer);
provider.listen(port, hostname, () => console.log("is listening"));
