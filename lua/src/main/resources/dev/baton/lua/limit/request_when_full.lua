-- Does what limit/request does, on a server whose memory is full. It is for the workers that drain a queue. Moving a
-- subject's usage needs memory too, so this counts it where the caller's limits have it.
--
-- KEYS   as those of limit/request
-- ARGV   the same
-- Reply  the same
-- @include include/envelope
-- @include include/receipt
-- @include limit/include/request
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local request = open_request(KEYS, ARGV, now)
local reply = decide_request(request, ARGV, now)

-- There is no receipt yet. But a script that starts with a removal may go on when memory is full.
redis.call('UNLINK', KEYS[#KEYS])
save_receipt(reply)
write_request(request, now)
return reply
