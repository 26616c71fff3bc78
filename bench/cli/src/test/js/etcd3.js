// Run by EtcdPortTest, with a node's address. npm's etcd3 tells errors apart by their text.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Etcd3, EtcdLeaseInvalidError, EtcdLockFailedError } = require('etcd3');

const client = new Etcd3({ hosts: process.argv[2] });

async function aLostLeaseIsNoticed() {
  const lease = client.lease(600, { autoKeepAlive: false });
  await client.leaseClient.leaseRevoke({ ID: await lease.grant() });
  const lost = once(lease, 'lost');
  await assert.rejects(lease.put('k').value('v').exec(), EtcdLeaseInvalidError);
  await lost;
}

async function aLockExcludesUntilItIsReleased() {
  const lock = await client.lock('lock').ttl(600).acquire();
  await assert.rejects(client.lock('lock').acquire(), EtcdLockFailedError);
  await lock.release();
  assert.equal(await client.get('lock').string(), null);
}

async function aLockWhoseLeaseIsGoneCanBeReleased() {
  const lock = await client.lock('lock').ttl(600).acquire();
  await client.leaseClient.leaseRevoke({ ID: await lock.leaseId() });
  await lock.release();
}

async function aWatchSeesAPut() {
  const watcher = await client.watch().prefix('watched/').create();
  const seen = once(watcher, 'put');
  await client.put('watched/k').value('v');
  assert.equal((await seen)[0].value.toString(), 'v');
  await watcher.cancel();
}

(async () => {
  await aLostLeaseIsNoticed();
  await aLockExcludesUntilItIsReleased();
  await aLockWhoseLeaseIsGoneCanBeReleased();
  await aWatchSeesAPut();
  client.close();
  process.stdout.write('every check passed\n', () => process.exit(0));
})();
