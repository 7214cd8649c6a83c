-- Settles a combined batch that may have run, and can no longer be sent. If it has run, this repeats its reply.
-- Otherwise this takes its receipt, so that no copy will run and the client can send the parts alone.
--
-- KEYS   the proof, the batch's receipt
-- ARGV   the batch's envelope, and the proof's text
-- Reply  the batch's, or only the status SEALED
-- @runs-while-migrating
-- @include include/envelope
-- @include include/parts
-- @include include/receipt
local now = server_time()
local early = early_reply(read_receipt(), check_parts(now, KEYS[1]), now)
if early then
  return early
end

local reply = {SEALED, now}
save_receipt(reply)
return reply
