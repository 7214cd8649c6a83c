-- Delivers a due message to each poll, and hides it for that poll's visibility timeout.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   the client; then for each poll: its visibility timeout, how much longer it will wait
-- Reply  for each poll, one of:
--          0, time                         nothing is due, and the next message is due then (0 if there is none)
--          1, id, attempt, claim, payload  a delivery
--          2                               no answer, so ask again
--
-- The receipt holds ids and no payloads. A repeat delivers only those that no other poll has claimed since.
-- @include include/receipt
-- @include include/expiry
-- @include queue/include/claims
-- @include queue/include/wake

local client, polls, claim = ARGV[4], (#ARGV - 4) / 2, string.match(KEYS[#KEYS], '[^:]*$')

local function answer(...)
  for _, value in ipairs({...}) do
    reply[#reply + 1] = value
  end
end

if recorded then
  for poll = 1, polls do
    local id = recorded[poll]
    local attempt, latest = claim_of(id or '')
    if latest == claim then
      answer(1, id, attempt, claim, redis.call('HGET', payloads, id))
    else
      answer(2)
    end
  end
  return reply
end
-- @include include/deadline

-- A script that starts with a removal may go on when memory is full, so a full queue can be drained.
redis.call('ZREMRANGEBYSCORE', idle, '-inf', int(now))

local first = redis.call('ZRANGE', due, '0', int(polls), 'WITHSCORES')
local taken, bytes, next_due, wait, served = {}, 0, math.huge, 0, false
for poll = 1, polls do
  local id, due_at = first[2 * #taken + 1], tonumber(first[2 * #taken + 2]) or math.huge
  local visibility, patience = tonumber(ARGV[2 * poll + 3]), tonumber(ARGV[2 * poll + 4])
  if due_at > now then
    next_due, wait = math.min(next_due, due_at), math.max(wait, patience)
    answer(0, next_due < math.huge and next_due or 0)
  elseif bytes > 0 and bytes + redis.call('HSTRLEN', payloads, id) > 262144 then
    answer(2)
  else
    local attempt, payload = claim_of(id) + 1, redis.call('HGET', payloads, id)
    if payload then
      redis.call('HSET', claims, id, string.format('%d %s %d', attempt, claim, due_at))
      redis.call('ZADD', due, int(now + visibility), id)
      answer(1, id, attempt, claim, payload)
      bytes, next_due, served = bytes + #payload, math.min(next_due, now + visibility), served or patience > 0
    else
      -- Its payload was evicted or deleted, and it must not block the messages behind it.
      redis.call('ZREM', due, id)
      redis.call('HDEL', claims, id)
      answer(2)
    end
    taken[poll] = id
  end
end
record(taken)

if wait > 0 then
  redis.call('ZADD', idle, 'GT', int(now + math.min(wait, 60000000)), client)
  expire_at(idle, now + 60000000)
elseif served then
  redis.call('ZREM', idle, client)
end
-- This client may have been the only one that knew when the next message is due.
if wait == 0 and #taken > 0 and first[2 * #taken + 1] then
  wake(1)
end
return reply
