-- Makes a write safe to send twice, or late. The script must record its reply.
-- @include include/receipt

if recorded then
  recorded[2] = now
  return recorded
end
-- @include include/deadline
