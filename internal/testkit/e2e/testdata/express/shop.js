// An order API behind express-idempotency, for `oneorder check` to be run against.
// Usage: node shop.js PORT REDIS_URL ORDERS_FILE
import { appendFile } from "node:fs/promises";
import express from "express";
import { idempotency, getSharedIdempotencyService } from "express-idempotency";
import { createClient } from "redis";

const [port, url, orders] = process.argv.slice(2);
const redis = createClient({ url, disableOfflineQueue: true }).on("error", (error) => console.error(error.message));

// The middleware's manual advises against its in-memory store in production, and asks for an adapter.
// This one creates a key atomically, so that only one of several copies can.
const dataAdapter = {
  findByIdempotencyKey: async (key) => JSON.parse(await redis.get(key)),
  async create(resource) {
    if (!(await redis.set(resource.idempotencyKey, JSON.stringify(resource), { condition: "NX" }))) {
      throw Object.assign(new Error("Another request has this key."), { status: 409 });
    }
  },
  update: (resource) => redis.set(resource.idempotencyKey, JSON.stringify(resource)),
  delete: (key) => redis.del(key),
};

const app = express();
app.post("/orders", express.json(), idempotency({ dataAdapter }), async (request, response) => {
  const service = getSharedIdempotencyService();
  if (service.isHit(request)) return;
  try {
    await appendFile(orders, JSON.stringify(request.body) + "\n", { flush: true });
  } catch (error) {
    await service.reportError(request);
    throw error;
  }
  response.status(201).json(request.body);
});
await redis.connect();
app.listen(port, "127.0.0.1");
