-- Undoes deliveries that never reached their callers. Each message gets its place back, and the attempt is not counted.
--
-- KEYS   the queue's keys
-- ARGV   for each delivery: the message's id, the claim
-- Reply  nothing more
-- @include queue/include/claims
-- @include queue/include/wake

for i = 4, #ARGV, 2 do
  local id = ARGV[i]
  local attempt, claim, was_due = claim_of(id)
  if claim == ARGV[i + 1] then
    redis.call('HDEL', claims, id)
    if attempt > 1 then
      redis.call('HSET', claims, id, string.format('%d - 0', attempt - 1))
    end
    redis.call('ZADD', due, was_due, id)
    wake(1)
  end
end
return reply
