// Runs in every frame. These open sockets or windows that interception does not see.
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
  delete window[name];
}
window.open = () => null;
if (window !== top) return;
