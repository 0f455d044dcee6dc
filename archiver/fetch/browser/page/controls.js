// Which elements may be clicked: only those that disclose content. Words are in the larger European languages.

const words = (pattern) => new RegExp(`^[^\\p{L}\\d]*(${pattern})(?![\\p{L}])`, "iu");

const MORE = new RegExp(
  "^[^\\p{L}\\d]*(" +
    [
      "(show|load|view|see|read|display|fetch)( the)?( \\d+)? (more|all|older|earlier|previous|full|rest|hidden)\\b.*",
      "(show|view|see|reveal)( the)?( \\d+)? (details?|answers?|solutions?|examples?|code|comments?|repl(y|ies))",
      "(\\d+ )?more( \\p{L}+)?|expand( .*)?|continue reading|older \\p{L}+",
      "(mehr|weitere|alle)( \\p{L}+)? (anzeigen|laden|lesen)|weiterlesen",
      "(voir|afficher|charger|lire) (plus|la suite|tout).*",
      "(ver|mostrar|cargar|carregar|leer|ler) (más|mais|todos?).*",
      "(mostra|carica|leggi) (di più|altr[oi]|tutto)|(toon|laad|lees) meer",
      "(показать|загрузить) (ещ[её]|больше|все)|(加载|显示|查看)更多|もっと見る|더 ?보기",
    ].join("|") +
    ")[^\\p{L}]*$",
  "iu",
);
// On a control that claims to disclose, these open a form or a confirmation at best. A question is no order.
const ACTION = words(
  "delete|remove|destroy|discard|trash|(log|sign) ?(out|off|in|up)|(un)?subscribe|(un)?follow|buy|pay|order now" +
    "|checkout|add to|submit|send|save|publish|approve|cancel|reset|revoke|edit|reply|like|vote|share|report" +
    "|accept|agree|allow|mark as|deploy|configure|upload|import|export|generate|run|execute|try it" +
    "|löschen|abmelden|supprimer|eliminar|borrar",
);
const LONGEST_ACTION_LABEL = 30;
const ACCEPT = words(
  "(i |yes,? )?(accept|agree|allow|consent|understand)|ok(ay)?|got it|(alle )?(akzeptieren|zustimmen)" +
    "|(tout |j['’])?accepter?|aceptar|aceitar|accetta|(alles )?accepteren|akkoord",
);
const REJECT = words(
  "(i )?(reject|decline|deny|refuse|disagree|do not (accept|agree|consent))|no,? thanks?|continue without" +
    "|(use )?(only |strictly )*(necessary|essential|required)|(alle )?ablehnen|nur (notwendige|erforderliche)" +
    "|(tout )?refuser|continuer sans|rechazar|rejeitar|rifiuta|(alles )?weigeren",
);
const NEXT = /^((go to )?(the )?next( page)?|nächste( seite)?|weiter|(page )?suivante?|siguiente|下一页|次へ)?[\s›»>→]*$/i;
const CLOSE = /^(close|dismiss|schließen|fermer|cerrar|fechar|chiudi|sluiten|[×✕✖x]$)/i;
const CONSENT = /cookie|consent|privacy|tracking|datenschutz|confidentialité|privacidad/i;
const LONGEST_CONSENT_TEXT = 4000;

const BUTTONS = "button, [role=button], a, input[type=button], [onclick]";
const TABS = "[role=tab], [data-toggle=tab], [data-toggle=pill], [data-bs-toggle=tab], [data-bs-toggle=pill]";
const ACCORDION_TABS = "[role=tab][aria-expanded]:not([aria-selected], [data-toggle=tab], [data-toggle=pill])";
const DISCLOSURES = "[aria-expanded=false], [data-toggle=collapse], [data-bs-toggle=collapse]";
const PAGERS = "[class*=pagina i], [class*=paging i], [class*=pager i], [aria-label*=pagina i]";
const LONGEST_PAGER_TEXT = 150;
const TAB_CLASS = /(^|\s)([a-z]+-)*tabs?(([-_]+)(item|button|btn|link|label|tab))?(\s|$)/i;
const DISCLOSURE_CLASS = /(accordion|collaps(e|ible)|disclosure|faq|spoiler|expand(er|able))/i;
const UNSAFE = `:disabled, [aria-disabled=true], [aria-haspopup]:not([aria-haspopup=false]), [role=combobox],
  [role=menuitem], [role=switch], [role=checkbox], [aria-pressed], [download], [data-method], [data-confirm],
  [data-turbo-method], [data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete], [hx-confirm],
  [formaction], [data-toggle=dropdown], [data-bs-toggle=dropdown], input:not([type=button]), select, label`;

function labelOf(node) {
  const text = liveText(node).trim() || node.ariaLabel || node.title || node.value || "";
  return String(text).replace(/\s+/g, " ").trim();
}

const classOf = (node) => node.getAttribute("class") ?? "";
const isShown = (node) => node.isConnected && node.checkVisibility({ visibilityProperty: true });
const looksClickable = (node) => node.matches(BUTTONS) || getComputedStyle(node).cursor === "pointer";

// Whether a click would do nothing that the markup itself declares, such as following a link or submitting a form.
function isPassive(node) {
  const href = node.closest("a[href]")?.getAttribute("href").trim() ?? "";
  const button = node.closest("button");
  const submits = button?.form && button.type !== "button";
  return /^(#(?!!?\/)|javascript:|$)/i.test(href) && !submits && !node.closest(UNSAFE);
}

function isTab(node) {
  if (node.matches(TABS)) return !node.matches(ACCORDION_TABS);
  const parent = node.parentElement;
  const isInBar = node.localName === "button" && parent && /(^|\s)tabs?(-?(bar|list|nav))?(\s|$)/i.test(classOf(parent));
  if (!isInBar && !(TAB_CLASS.test(classOf(node)) && looksClickable(node))) return false;
  const isAlike = (other) => other?.localName === node.localName;
  return [node.previousElementSibling, node.nextElementSibling].some(isAlike) && labelOf(node).length <= 60;
}

// The bar of page numbers that a node belongs to, if any.
function pagerOf(node) {
  const pager = node?.closest(PAGERS);
  return pager && liveText(pager).length < LONGEST_PAGER_TEXT ? (pagerOf(pager.parentElement) ?? pager) : null;
}

// "Next" anywhere else may go on with an order or a test.
function turnsPage(node) {
  const label = node.ariaLabel || labelOf(node) || node.parentElement?.title;
  return Boolean(label) && NEXT.test(label) && Boolean(pagerOf(node));
}

// "tab", "details", "disclosure", "more", "pager", or "" for what is not to be clicked.
function kindOf(node) {
  if (node.localName === "details") return node.open ? "" : "details";
  if (isTab(node)) return node.querySelector(`${TABS}, a[href]:not([href^='#']), a[href^='#/']`) ? "" : "tab";
  const isButton = node.matches(BUTTONS);
  const isMarked = node.matches(DISCLOSURES);
  const isNamed = DISCLOSURE_CLASS.test(classOf(node)) || /more/i.test(classOf(node));
  if (!isButton && !isMarked && !(isNamed && looksClickable(node))) return "";
  if (node.localName === "summary" || node.ariaExpanded === "true" || !isPassive(node)) return "";
  const label = labelOf(node);
  if (ACTION.test(label) && label.length <= LONGEST_ACTION_LABEL && !label.endsWith("?") && !isTitle(node)) return "";
  if (turnsPage(node)) return "pager";
  if (label.length <= 60 && MORE.test(label)) return "more";
  if (isMarked) return "disclosure";
  // A home-made accordion: its first part, which says something, and holds no control of its own.
  const leads = !node.previousElementSibling && DISCLOSURE_CLASS.test(classOf(node.parentElement ?? node));
  const isPart = /head|title|toggle|trigger|question|label|button/i.test(classOf(node)) || isButton;
  const isHeader = leads || (DISCLOSURE_CLASS.test(classOf(node)) && isPart);
  return isHeader && label && label.length <= 200 && !node.querySelector(`${BUTTONS}, ${DISCLOSURES}`) ? "disclosure" : "";
}

// "Delete a project" in an accordion's heading is a topic.
function isTitle(node) {
  return node.matches(DISCLOSURES) && Boolean(node.closest("h2, h3, h4, h5, h6, dt") || /accordion/i.test(classOf(node)));
}

// Some libraries act on the press, and not on the click.
function click(node) {
  const options = { bubbles: true, cancelable: true, composed: true, view: window, pointerType: "mouse" };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    node.dispatchEvent(new (type.startsWith("mouse") ? MouseEvent : PointerEvent)(type, options));
  }
}

// The consent dialog that a button belongs to, if any.
function consentDialogOf(button) {
  for (let node = parentOf(button); node && node !== document.body; node = parentOf(node)) {
    if (!isElement(node)) continue;
    const isOverlay = node.matches(POP_UPS) || /fixed|sticky/.test(getComputedStyle(node).position);
    if (!isOverlay && !/(cookie|consent|gdpr)[-_]?(banner|bar|notice)/i.test(`${node.id} ${classOf(node)}`)) continue;
    const text = liveText(node);
    const isDialog = text.length < LONGEST_CONSENT_TEXT && !node.querySelector("main, article, [role=main]");
    if (!isDialog || CONSENT.test(text)) return isDialog ? node : null;
  }
  return null;
}

// Each consent dialog, with the button that closes it without accepting anything, if it has one.
function consentDialogs(elements) {
  const buttons = elements.filter((node) => node.matches(BUTTONS) && isPassive(node));
  const answers = buttons.filter((node) => (ACCEPT.test(labelOf(node)) || REJECT.test(labelOf(node))) && isShown(node));
  return [...new Set(answers.map(consentDialogOf))].filter(Boolean).map((dialog) => {
    const own = buttons.filter((node) => consentDialogOf(node) === dialog && isShown(node));
    const closes = (node) => CLOSE.test(node.ariaLabel || labelOf(node)) && !/accept|agree/i.test(labelOf(node));
    return [dialog, own.find((node) => REJECT.test(labelOf(node))) ?? own.find(closes)];
  });
}
