-- Removes each message whose latest delivery is the one named.
--
-- KEYS   the queue's keys; then for each delivery: its receipt
-- ARGV   for each delivery: the message's id, the claim
-- Reply  for each delivery: 1 if it removed the message, now or before, or 0 if it is stale
-- @include include/expiry
-- @include queue/include/claims

for entry = 1, #KEYS - 4 do
  local id, receipt = ARGV[2 * entry + 2], KEYS[entry + 4]
  if select(2, claim_of(id)) == ARGV[2 * entry + 3] then
    redis.call('ZREM', due, id)
    redis.call('HDEL', claims, id)
    redis.call('HDEL', payloads, id)
    redis.call('SET', receipt, '1', 'PXAT', ARGV[3])
    reply[entry + 2] = 1
  else
    reply[entry + 2] = redis.call('EXISTS', receipt)
  end
end

-- Only the last id is left, and the clock will soon be past it.
if redis.call('HLEN', payloads) == 1 then
  expire_at(payloads, now + 10000000)
end
return reply
