// The two ways in which a page hands back to the LMS that opened it.
document.querySelector("[data-goes-at-once]")?.submit();

document.querySelector("[data-closes]")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
