-- Clients that wait for an object stand in a sorted set, by when each wait ends.
-- @include include/expiry
-- @include include/hint
local function enlist(waiters, client, patience)
  redis.call('ZADD', waiters, 'GT', int(now + math.min(patience, 60000000)), client)
  expire_at(waiters, now + 60000000)
end

-- Tells some of them to look at the object again. They enlist anew if they go on waiting.
local function wake(waiters, count, word)
  local clients = redis.call('ZPOPMAX', waiters, int(count))
  for i = 1, #clients, 2 do
    hint(clients[i], word .. ' ' .. KEYS[1])
  end
end
