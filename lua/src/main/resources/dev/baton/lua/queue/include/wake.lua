-- @include queue/include/keys
-- @include include/hint
-- @include include/numbers

-- Tells some waiting clients to look at the queue. They register again if they go on waiting.
local function wake(count)
  local clients = redis.call('ZPOPMAX', idle, int(count))
  for i = 1, #clients, 2 do
    hint(clients[i], 'due ' .. payloads)
  end
end
